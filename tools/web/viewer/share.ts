/** What leaves the page: links and files. */
import { linkTo, type Place, server } from "./address.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { toast } from "./panels/toast.js";

const DOWNLOAD_START_MS = 60_000;

/** A page on plain HTTP, as on a local network, has no clipboard, so there it shows the link. */
export async function copyLink(place: Place): Promise<void> {
  const { href } = new URL(linkTo(place), server);
  try {
    await navigator.clipboard.writeText(href);
    toast("The link is copied.");
  } catch {
    const box = h("input", { value: href, readOnly: true, ariaLabel: "Link" });
    showDialog("Copy this link", box, button("Done", closeDialog, "primary"));
    box.select();
  }
}

export function download(file: Blob, name: string): void {
  const link = h("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_START_MS);
  toast(`Saved as ${name} (${Math.ceil(file.size / 1000)} kB)`);
}
