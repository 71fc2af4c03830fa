/** A button for each class of car that the driver may choose. */
import type { Client, Player } from "camber-client";
import { h } from "../dom.js";
import { requestButton } from "../panels/toast.js";

export class ClassPicker {
  readonly element = h("div", { className: "classes", role: "group", ariaLabel: "Class" });
  #offered?: string[];

  constructor(private readonly client: Client) {}

  /** Without a chooser it is hidden. */
  update(chooser?: Player): void {
    const { classes } = this.client.welcome;
    this.element.hidden = !chooser || !classes;
    if (classes !== this.#offered)
      this.element.replaceChildren(...(classes ?? []).map((name) => this.#button(name)));
    this.#offered = classes;
    for (const choice of this.element.children)
      choice.ariaPressed = String(choice.textContent === chooser?.class);
  }

  /** Pressing the chosen one again goes back to the plain car. */
  #button(name: string): HTMLElement {
    const choose = () => this.client.choose(choice.ariaPressed === "true" ? undefined : name);
    const choice = requestButton(name, choose);
    return choice;
  }
}
