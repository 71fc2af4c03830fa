/** A panel that the user opens and closes. */
import { button, type Child, h } from "../dom.js";

/** As in styles/small.css. */
export const smallScreen = matchMedia("(max-width: 760px), (max-height: 500px)");

export function closeButton(close: () => void): HTMLElement {
  return Object.assign(button("×", close, "close"), { ariaLabel: "Close" });
}

export function sheet(title: string, className: string, ...body: Child[]): HTMLElement {
  const close = closeButton(() => showSheet(element, false));
  const head = h("div", "head", h("h2", {}, title), close);
  const element = h(
    "section",
    { className: `panel sheet ${className}`, hidden: true },
    head,
    ...body,
  );
  return element;
}

/** There is room for one, and on a large screen for the narrow ones beside it. */
export function showSheet(element: HTMLElement, shown = Boolean(element.hidden)): void {
  const rivals = smallScreen.matches ? ".sheet" : ".sheet:not(.narrow)";
  if (shown && element.matches(rivals))
    for (const other of document.querySelectorAll<HTMLElement>(rivals)) other.hidden = true;
  element.hidden = !shown;
}
