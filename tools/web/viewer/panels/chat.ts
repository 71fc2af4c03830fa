/** What players say, for a while, and a box to say something in. */
import type { Client, Said } from "camber-client";
import { h } from "../dom.js";
import { termsOf } from "../race/terms.js";
import { complain } from "./toast.js";

const SHOWN_MS = 20_000;
const MAX_KEPT = 50;

export class Chat {
  readonly #lines = h("div", { role: "log", ariaLabel: "chat" });
  readonly #box = h("input", {
    ariaLabel: "Say",
    placeholder: "Say something",
    maxLength: 500,
    enterKeyHint: "send",
  });
  readonly #form = h("form", { onsubmit: (event) => this.#send(event) }, this.#box);
  readonly element = h("section", "panel chat", this.#lines, this.#form);

  constructor(private readonly client: Client) {
    client.on("said", (said) => this.#add(said));
  }

  get mayTalk(): boolean {
    const { car, role } = this.client.welcome;
    const chat = termsOf(this.client)?.chat;
    return role === "director" || chat === "everyone" || (chat === "drivers" && car !== null);
  }

  open(): void {
    this.element.hidden = this.#form.hidden = false;
    this.#box.focus();
  }

  /** Between races, and while one types, it has the box and the older lines too. */
  update(): void {
    const phase = this.client.snapshot.race?.phase;
    const open = phase === "waiting" || phase === "over" || document.activeElement === this.#box;
    this.#form.hidden = !open || !this.mayTalk;
    this.element.classList.toggle("open", open);
    this.element.hidden = this.#form.hidden && !this.#lines.querySelector(open ? "p" : ".fresh");
  }

  #add({ name, car, role, text, kind }: Said): void {
    // The role has a style of its own, which no name can imitate.
    const line = h("p", "fresh", h("b", `by-${role}`, name || car || role), " ", text);
    line.classList.toggle("tuned", kind === "tuning");
    this.#lines.prepend(line);
    if (this.#lines.children.length > MAX_KEPT) this.#lines.lastChild?.remove();
    setTimeout(() => line.classList.remove("fresh"), SHOWN_MS);
  }

  #send(event: Event): void {
    event.preventDefault();
    const text = this.#box.value.trim();
    this.#box.value = "";
    this.#box.blur();
    if (!text) return;
    this.client.say(text).catch((cause) => {
      this.#box.value ||= text;
      complain(cause);
    });
  }
}
