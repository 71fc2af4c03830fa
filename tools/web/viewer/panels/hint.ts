/** The keys that drive this car. They stay until it has been free to go for a while. */
import type { Client, View } from "camber-client";
import { h, setRows } from "../dom.js";
import { buttonKeys, onlySteers } from "../input/driver.js";
import { mayRestart } from "../race/terms.js";
import { sheet, showSheet, smallScreen } from "./sheet.js";

const SHOWN_S = 6;
const touchScreen = matchMedia("(pointer: coarse)");

function drivingKeys(client: Client): [key: string, does: string][] {
  const steers = onlySteers(client);
  const keys: [string, string][] = [];
  if (!steers) keys.push(["W ↑", "accelerate"], ["S ↓", "brake, then reverse"]);
  keys.push(["A D ← →", "steer"]);
  if (!steers && !client.welcome.buttons) keys.push(["Space", "brake"]);
  keys.push(...buttonKeys(client).filter(([, name]) => !(steers && name === "handbrake")));
  if (client.snapshot.race?.phase === "waiting") keys.push(["Enter", "ready"]);
  else if (mayRestart(client)) keys.push(["⌫", "restart"]);
  return keys;
}

export class Hint {
  readonly #keys = h("ul");
  readonly element = sheet("Keys", "hint narrow", this.#keys);
  /** The tick at which it goes by itself, until the user has had a say. */
  #goesAt?: number;

  constructor(private readonly client: Client) {
    const greet = (): void => {
      if (!client.welcome.car || (smallScreen.matches && touchScreen.matches)) return;
      this.#goesAt = Infinity;
      showSheet(this.element, true);
    };
    let greeted = Boolean(client.welcome.car);
    client.on("welcome", () => {
      if (!greeted) greet();
      greeted = Boolean(client.welcome.car);
    });
    greet();
  }

  toggle(): void {
    this.#goesAt = undefined;
    showSheet(this.element);
  }

  update({ tick, race }: View): void {
    if (this.#goesAt === Infinity && (!race || race.phase === "running"))
      this.#goesAt = tick + SHOWN_S * this.client.welcome.tickRate;
    if (tick >= (this.#goesAt ?? Infinity)) {
      this.#goesAt = undefined;
      showSheet(this.element, false);
    }
    const row = ([key, does]: [string, string]) => h("li", {}, h("kbd", {}, key), does);
    if (!this.element.hidden) setRows(this.#keys, drivingKeys(this.client).map(row));
  }
}
