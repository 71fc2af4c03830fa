/** Controls for thumbs: a strip that steers by where it is held, the pedals, and each button. */
import type { Client } from "camber-client";
import { arrange, h, percent } from "../dom.js";
import { listenToDriver, onlySteers, type Pedals } from "./driver.js";

/** Full lock comes this far from the strip's middle, as a share of its width. */
const FULL_LOCK = 0.35;

export class TouchControls {
  readonly #held: Pedals = { forward: 0, back: 0, steer: 0, buttons: [] };
  readonly #changed: () => void;
  readonly #knob = h("i");
  readonly #wheel = this.#control("Steer", "wheel", (finger) => this.#steer(finger));
  readonly #pedals = h("div", "pedals", this.#pedal("Brake", "back"), this.#pedal("Go", "forward"));
  readonly #buttons = h("div", "buttons");
  readonly element = h("div", "touch", this.#buttons, this.#wheel, this.#pedals);

  /** It listens to the keyboard and gamepads too, since all of them add up to one input. */
  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    this.#changed = listenToDriver(client, this.#held, signal);
    this.#wheel.replaceChildren(this.#knob);
    client.on("welcome", () => this.#readButtons());
  }

  update(): void {
    const { car, buttons = [] } = this.client.welcome;
    const steers = onlySteers(this.client);
    this.element.hidden = !car;
    this.#pedals.hidden = steers;
    const offered = buttons.filter((name) => !(steers && name === "handbrake"));
    arrange(this.#buttons, offered, (name) => this.#control(name, "", () => this.#readButtons()));
    this.#readButtons();
  }

  /** A new run may give a button another bit, or remove it, and then it never hears its finger go. */
  #readButtons(): void {
    const pressed = [...this.#buttons.children].filter(({ ariaPressed }) => ariaPressed === "true");
    const { buttons = [] } = this.client.welcome;
    this.#held.buttons = buttons.map((name) => pressed.some(({ ariaLabel }) => ariaLabel === name));
  }

  #pedal(label: string, which: "forward" | "back"): HTMLElement {
    return this.#control(label, which, (finger) => {
      this.#held[which] = Number(Boolean(finger));
    });
  }

  #steer(finger?: PointerEvent): void {
    const { left, width } = this.#wheel.getBoundingClientRect();
    const aside = finger ? (finger.clientX - left) / width - 0.5 : 0;
    this.#held.steer = Math.min(Math.max(aside / FULL_LOCK, -1), 1);
    this.#knob.style.left = percent(0.5 + this.#held.steer * FULL_LOCK);
  }

  /** `hold` hears each move of the finger that is on it, and then nothing as that lets go. */
  #control(label: string, className: string, hold: (finger?: PointerEvent) => void): HTMLElement {
    const element = h("div", { className, role: "button", ariaLabel: label }, label);
    const hear = (finger?: PointerEvent): void => {
      element.ariaPressed = String(Boolean(finger));
      hold(finger);
      this.#changed();
    };
    element.onpointerdown = (finger) => {
      element.setPointerCapture(finger.pointerId);
      hear(finger);
    };
    element.onpointermove = (finger) => element.hasPointerCapture(finger.pointerId) && hear(finger);
    element.onpointerup = element.onpointercancel = () => hear();
    element.oncontextmenu = () => false;
    return element;
  }
}
