/** The other drivers' names, over their cars. */
import type { Car, Client, View } from "camber-client";
import { h, setText } from "../dom.js";
import { nameOf } from "../format.js";
import type { Stage } from "../world/stage.js";

const RANGE_M = 70;

const range = ({ x, z }: Car): number => Math.hypot(x, z);

export class NameTags {
  readonly element = h("div", "tags");

  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
  ) {}

  update({ cars, car: own }: View): void {
    let shown = 0;
    const rivals = cars.filter(
      (car) => car.kind === "driver" && car !== own && range(car) < RANGE_M,
    );
    // The nearest comes last, and so covers the others.
    for (const car of rivals.sort((a, b) => range(b) - range(a))) {
      const spot = this.stage.spotOver(car);
      if (!spot) continue;
      const tag = (this.element.children[shown++] ??
        this.element.appendChild(h("b"))) as HTMLElement;
      setText(tag, [nameOf(this.client, car.id), ...(car.effects ?? [])].join(" · "));
      tag.style.transform = `translate(${spot.x}px, ${spot.y}px) translate(-50%, -100%)`;
    }
    while (this.element.children.length > shown) this.element.lastChild?.remove();
  }
}
