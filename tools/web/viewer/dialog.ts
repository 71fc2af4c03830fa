/** What covers the page while there is no room to show. */
import { CamberError } from "camber-client";
import { HOME, linkTo, remember, revisit } from "./address.js";
import { button, h, labelled } from "./dom.js";
import { explain } from "./failure.js";

export function closeDialog(): void {
  document.querySelector(".veil")?.remove();
}

export function showDialog(headline: string, ...rest: (HTMLElement | false)[]): void {
  closeDialog();
  const dialog = h("div", { className: "dialog", role: "alert" }, h("h2", {}, headline), ...rest);
  document.body.append(h("div", "veil", dialog));
}

export function showWaiting(headline: string, detail = ""): void {
  showDialog(headline, detail !== "" && h("p", {}, detail));
}

export function showFailure(cause: unknown, room?: string): void {
  const { headline, detail } = explain(cause);
  const code = cause instanceof CamberError ? cause.code : "";
  const token = h("input", { type: "password", oninput: () => remember("token", token.value) });
  token.onkeyup = ({ key }) => key === "Enter" && revisit();
  const watch = room !== undefined && code === "room_full" && linkTo({ room, role: "spectator" });
  showDialog(
    headline,
    h("p", {}, detail),
    ["unauthorized", "forbidden"].includes(code) && labelled("Token", token),
    h(
      "div",
      "actions",
      button("Try again", revisit, "primary"),
      watch && h("a", { className: "button", href: watch }, "Watch"),
      h("a", { className: "button", href: HOME }, "All rooms"),
    ),
  );
}
