/** A pin over the timeline for each moment. */
import { button, h, percent } from "../dom.js";
import { facts } from "../format.js";
import { KINDS, type Moment } from "./moments.js";
import type { Transport } from "./transport.js";

/** A long run has more moments than room, so each slot of this width has one mark and one other. */
const SLOT_PX = 16;

export class Pins {
  readonly element = h("div", "pins");
  #drawn?: { moments: Moment[]; slots: number; car?: string };

  constructor(
    private readonly transport: Transport,
    private readonly visit: (moment: Moment) => void,
  ) {}

  /** Those of the followed car come first, and the others' are paler. */
  update(moments: Moment[], car?: string): void {
    const slots = Math.floor(this.element.clientWidth / SLOT_PX);
    const drawn = this.#drawn;
    if (drawn?.moments === moments && drawn.slots === slots && drawn.car === car) return;
    this.#drawn = { moments, slots, car };
    const isOthers = (moment: Moment): boolean => Boolean(moment.car && moment.car !== car);
    const rank = (moment: Moment): number =>
      KINDS.indexOf(moment.kind) + Number(isOthers(moment)) * KINDS.length;
    const shown = new Map<string, Moment>();
    for (const moment of moments) {
      const slot = `${moment.kind === "mark"} ${Math.floor(this.transport.share(moment.tick) * slots)}`;
      const held = shown.get(slot);
      if (!held || rank(moment) < rank(held)) shown.set(slot, moment);
    }
    const pins = [...shown.values()].map((moment) => this.#pin(moment, isOthers(moment)));
    this.element.replaceChildren(...pins);
  }

  #pin(moment: Moment, pale: boolean): HTMLElement {
    const { tick, kind, title, detail } = moment;
    const pin = button("", () => this.visit(moment), pale ? "pale" : "");
    pin.dataset.kind = kind;
    pin.title = `${facts(title, detail)} (tick ${tick})`;
    pin.tabIndex = kind === "mark" ? 0 : -1;
    pin.style.left = percent(this.transport.share(tick));
    return pin;
  }
}
