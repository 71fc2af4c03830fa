/** What players say, for a while. */
import type { Client } from "camber-client";
import { h } from "../dom.js";

const SHOWN_MS = 20_000;
const MAX_SHOWN = 5;

export function chat(client: Client): HTMLElement {
  const lines = h("div", { className: "panel chat", role: "log", ariaLabel: "chat" });
  client.on("said", ({ name, car, role, text }) => {
    // The role has a style of its own, which no name can imitate.
    const line = h("p", {}, h("b", `by-${role}`, name || car || role), " ", text);
    lines.append(line);
    if (lines.children.length > MAX_SHOWN) lines.firstChild?.remove();
    setTimeout(() => line.remove(), SHOWN_MS);
  });
  return lines;
}
