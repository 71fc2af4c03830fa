/** Short notices that go by themselves. */
import { type Child, h } from "../dom.js";
import { explainInOneLine } from "../failure.js";

const SHOWN_MS = 5000;
const MAX_SHOWN = 3;

export const toasts = h("div", { className: "toasts", role: "status" });

export function toast(text: string, kind = ""): void {
  const notice = h("p", `panel ${kind}`, text);
  toasts.append(notice);
  if (toasts.children.length > MAX_SHOWN) toasts.firstChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

export function complain(cause: unknown): void {
  toast(explainInOneLine(cause), "problem");
}

/** Says so if it fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch(complain);
}

/** A button for a request. A double click, or a click before the answer, sends only one. */
export function requestButton(
  label: Child,
  request: () => Promise<unknown>,
  className = "",
): HTMLButtonElement {
  let waiting = false;
  const onclick = async ({ detail }: MouseEvent): Promise<void> => {
    if (waiting || detail > 1) return;
    waiting = true;
    await request().catch(complain);
    waiting = false;
  };
  return h("button", { type: "button", className, onclick }, label);
}
