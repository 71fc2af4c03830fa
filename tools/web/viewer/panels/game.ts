/** Any game's buttons, the followed car's effects and Vars, the Game's Vars, and its errors. */
import type { Client, Variable, Vars, View, WorldEvents } from "camber-client";
import { arrange, h, setText } from "../dom.js";
import { rounded } from "../format.js";
import { buttonKeys } from "../input/driver.js";
import { effectColor } from "../world/aura.js";
import { toast } from "./toast.js";

/** The handbrake and the rescue. */
const BUILT_IN_BUTTONS = 2;
/** A script may fail in every tick. */
const ERROR_QUIET_MS = 5000;

function format(value: Variable): string {
  if (typeof value === "object") return value.map(format).join(" ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? rounded(value) : value || "–";
}

function showVars(list: HTMLElement, vars: Vars = {}): void {
  const build = (name: string) => h("div", {}, h("dt", {}, name), h("dd", { ariaLabel: name }));
  arrange(list, Object.keys(vars), build);
  const cells = list.querySelectorAll("dd");
  for (const [index, value] of Object.values(vars).entries())
    setText(cells[index] as Element, format(value));
}

function effectChip(name: string): HTMLElement {
  const chip = h("li", {}, name);
  chip.style.background = effectColor(name).getStyle();
  return chip;
}

export class GamePanel {
  readonly #buttons = h("ul", { ariaLabel: "Buttons" });
  readonly #ofCar = h("dl", { ariaLabel: "The car's variables" });
  readonly #ofGame = h("dl", { ariaLabel: "The game's variables" });
  readonly #effects = h("ul", { className: "effects", ariaLabel: "Effects" });
  readonly element = h(
    "section",
    "panel game",
    this.#buttons,
    this.#ofCar,
    this.#ofGame,
    this.#effects,
  );
  #quietUntil = 0;

  constructor(private readonly client: Client) {
    this.element.hidden = true;
    client.on("game.error", (error) => this.#warn(error));
    for (const event of client.snapshot.events)
      if (event.type === "game.error") this.#warn(event as WorldEvents["game.error"]);
  }

  update({ car, vars }: View): void {
    const { welcome, scene } = this.client;
    const [game] = [...scene.entities].find(([, { components }]) => components?.Game) ?? [];
    const own = welcome.car ? buttonKeys(this.client).slice(BUILT_IN_BUTTONS) : [];
    const keys = new Map(own.map(([key, name]) => [name, key]));
    arrange(this.#buttons, [...keys.keys()], (name) =>
      h("li", {}, h("kbd", {}, keys.get(name)), name),
    );
    showVars(this.#ofCar, car && vars?.[car.id]);
    showVars(this.#ofGame, game && game !== car?.id ? vars?.[game] : undefined);
    arrange(this.#effects, car?.effects ?? [], effectChip);
    this.element.hidden = !this.element.querySelector("li, dt");
  }

  /** A replay has pins for them. */
  #warn({ message, line, column }: WorldEvents["game.error"]): void {
    if (performance.now() < this.#quietUntil || this.client.welcome.playback) return;
    this.#quietUntil = performance.now() + ERROR_QUIET_MS;
    const script = this.client.scene.find("Game")?.sourceName ?? "script";
    toast(`${script}:${line}:${column}: ${message}`, "problem");
  }
}
