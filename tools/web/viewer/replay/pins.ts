/** A pin over the timeline for each moment. */
import { button, h, percent } from "../dom.js";
import { facts } from "../format.js";
import { KINDS, type Moment } from "./moments.js";
import type { Transport } from "./transport.js";

/** A long run has more moments than room. Marks have a row of their own. */
const SPACING_PX = 12;

export class Pins {
  readonly element = h("div", "pins");
  #drawn?: { moments: Moment[]; width: number; car?: string };

  constructor(
    private readonly transport: Transport,
    private readonly visit: (moment: Moment) => void,
  ) {}

  /** Those of the followed car come first, and the others' are paler. */
  update(moments: Moment[], car?: string): void {
    const width = this.element.clientWidth;
    const drawn = this.#drawn;
    if (drawn?.moments === moments && drawn.width === width && drawn.car === car) return;
    this.#drawn = { moments, width, car };
    const isOthers = (moment: Moment): boolean => Boolean(moment.car && moment.car !== car);
    const rank = (moment: Moment): number =>
      KINDS.indexOf(moment.kind) + Number(isOthers(moment)) * KINDS.length;
    const byRank = moments.toSorted((a, b) => rank(a) - rank(b));
    const marks = this.#spaced(
      byRank.filter(({ mark }) => mark),
      width,
    );
    const others = this.#spaced(
      byRank.filter(({ mark }) => !mark),
      width,
    );
    const shown = [...marks, ...others].sort((a, b) => a.tick - b.tick);
    this.element.replaceChildren(...shown.map((moment) => this.#pin(moment, isOthers(moment))));
  }

  /** Leaves out each that would touch one before it in the list. */
  #spaced(moments: Moment[], width: number): Moment[] {
    const taken = new Uint8Array(width + 1);
    return moments.filter(({ tick }) => {
      const x = Math.round(this.transport.share(tick) * width);
      if (taken[x]) return false;
      taken.fill(1, Math.max(x - SPACING_PX + 1, 0), x + SPACING_PX);
      return true;
    });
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
