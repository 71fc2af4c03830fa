/** Where each panel of a room stands. They share a grid, so that none covers another. */
import { HOME } from "../address.js";
import { type Child, h } from "../dom.js";

type Area =
  "title" | "score" | "talk" | "notices" | "centre" | "game" | "sheets" | "gauges" | "foot";

export function hud(tools: HTMLElement, areas: Record<Area, Child[]>): HTMLElement {
  const { title, score, talk, ...rest } = areas;
  const area = (name: string, panels: Child[]) => h("div", `area in-${name}`, ...panels);
  const home = h("a", { href: HOME }, h("img", { src: "viewer/icon.svg", alt: "All rooms" }));
  const element = h(
    "div",
    "hud",
    h("header", "panel", home, h("div", {}, ...title)),
    tools,
    h("div", "left", area("score", score), area("talk", talk)),
    ...Object.entries(rest).map(([name, panels]) => area(name, panels)),
  );
  // A control that kept the focus after a click would take Space and Enter too.
  element.onmousedown = ({ target }) => !(target as Element).closest("button, summary");
  element.onchange = ({ target }) => {
    if ((target as Element).matches("[type=checkbox]:not(:focus-visible)"))
      (target as HTMLElement).blur();
  };
  return element;
}
