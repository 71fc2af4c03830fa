/** A button and a key for each tool. On a small screen they fold into a menu. */
import { button, h } from "../dom.js";
import { listenToShortcuts } from "../input/shortcuts.js";

export interface Tool {
  label: string;
  key: string;
  /** Of a key that is no letter. */
  code?: string;
  act(): void;
  /** Whether it is of use now. By default it always is. */
  when?(): boolean;
}

export class Toolbar {
  readonly #list = h("div", "panel");
  readonly #menu = button("Menu", () => this.element.classList.toggle("open"), "menu");
  readonly element = h("nav", "tools", this.#menu, this.#list);
  readonly #buttons: [Tool, HTMLElement][];

  constructor(tools: Tool[], signal: AbortSignal) {
    this.#buttons = tools.map((tool) => {
      const onKey = ({ repeat }: KeyboardEvent) => isOffered(tool) && (repeat || tool.act());
      listenToShortcuts({ [tool.code ?? `Key${tool.key}`]: onKey }, signal);
      return [tool, button(h("span", {}, h("kbd", {}, tool.key), tool.label), tool.act)];
    });
    this.#list.append(...this.#buttons.map(([, element]) => element));
    this.#list.onclick = () => this.element.classList.remove("open");
  }

  update(): void {
    for (const [tool, element] of this.#buttons) element.hidden = !isOffered(tool);
  }
}

const isOffered = (tool: Tool): boolean => tool.when?.() ?? true;
