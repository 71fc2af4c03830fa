/** The bar under a replay: its transport, a slider over the whole run, the pins and the plots. */
import type { Client, Damage } from "camber-client";
import { button, h, percent, select, setText } from "../dom.js";
import { clock } from "../format.js";
import { listenToShortcuts } from "../input/shortcuts.js";
import { KINDS, type Moment, neighbour } from "./moments.js";
import { Pins } from "./pins.js";
import { Plots } from "./plots.js";
import type { Transport } from "./transport.js";

const SPEEDS = ["0.1×", "0.25×", "0.5×", "1×", "2×", "4×", "8×"];
const SKIP_S = 5;

function iconButton(icon: string, label: string, key: string, act: () => void): HTMLElement {
  return Object.assign(button(icon, act, "icon"), { ariaLabel: label, title: `${label} (${key})` });
}

export class Timeline {
  readonly #slider = h("input", { type: "range", ariaLabel: "Timeline" });
  readonly #losses = h("div", "losses");
  readonly #window = h("i", "window");
  readonly #span = h("small", { title: "What the plots show" });
  readonly #time = h("output", { ariaLabel: "Position" });
  readonly #play = button("", () => this.transport.togglePause(), "icon play");
  readonly #speed = select("Speed", SPEEDS, "1×");
  readonly #lanes = h("div", "lanes");
  readonly #more = button("", () => this.#lanes.scrollBy(0, this.#lanes.clientHeight), "more");
  readonly #pins: Pins;
  readonly plots: Plots;
  readonly element = h("section", "panel timeline");
  /** In order. */
  moments: Moment[] = [];

  /** `extras` go at the end of the transport. */
  constructor(
    private readonly client: Client,
    private readonly transport: Transport,
    private readonly visit: (moment: Moment) => void,
    extras: HTMLElement[],
    signal: AbortSignal,
  ) {
    this.#pins = new Pins(transport, visit);
    this.plots = new Plots(client, transport, signal);
    this.#slider.oninput = () => transport.seek(this.#slider.valueAsNumber);
    this.#speed.onchange = () => transport.control({ speed: Number.parseFloat(this.#speed.value) });
    this.element.onchange = ({ target }) =>
      target === this.#slider || (target as HTMLElement).blur();
    const { from, to, gaps } = transport.playback;
    Object.assign(this.#slider, { min: from, max: to });
    for (const gap of gaps)
      this.#shade(
        gap,
        "unrecorded",
        `Nothing was recorded between ticks ${gap.from} and ${gap.to}`,
      );
    const track = h("div", "track", this.#window, this.#losses, this.#pins.element, this.#slider);
    const ruler = h("div", "lane ruler", this.plots.zoom, track, this.#span);
    this.#lanes.append(this.plots.element);
    this.element.append(this.#controls(extras, signal), ruler, this.#lanes, this.#more);
  }

  togglePlots(): void {
    this.plots.element.hidden = !this.plots.element.hidden;
  }

  showDamage(damage: Damage[]): void {
    for (const each of damage) this.#shade(each, "damaged", each.trouble);
  }

  update(car?: string): void {
    const { tick, playback } = this.transport;
    const { tickRate } = this.client.welcome;
    if (!this.#slider.matches(":active")) this.#slider.value = String(tick);
    this.#slider.style.setProperty("--played", percent(this.transport.share(tick)));
    const shown = Math.floor(this.client.view().tick);
    setText(
      this.#time,
      `Run time ${clock(shown / tickRate)} / ${clock(playback.to / tickRate)} · tick ${shown}`,
    );
    this.#play.ariaLabel = playback.paused ? "Play" : "Pause";
    if (!this.#speed.matches(":focus")) this.#speed.value = `${playback.speed}×`;
    this.#pins.update(this.moments, car);
    this.plots.update(shown, car);
    const { from, to } = this.plots.window;
    setText(this.#span, `${clock(from / tickRate, 0)}–${clock(to / tickRate, 0)}`);
    this.#span.hidden = this.plots.zoom.hidden = this.plots.element.hidden;
    this.#window.hidden = this.plots.element.hidden || to - from === playback.to - playback.from;
    this.#stretch(this.#window, this.plots.window);
    this.#countLanesBelow();
  }

  /** Many systems show no scroll bar. */
  #countLanesBelow(): void {
    const { bottom } = this.#lanes.getBoundingClientRect();
    const lanes = [...this.#lanes.querySelectorAll(".lane")];
    const below = lanes.filter((lane) => lane.getBoundingClientRect().bottom > bottom + 2).length;
    this.#more.hidden = below === 0;
    setText(this.#more, `↓ ${below} more`);
  }

  #controls(extras: HTMLElement[], signal: AbortSignal): HTMLElement {
    const step = (ticks: number) => () => this.transport.control({ step: ticks });
    const skip = (seconds: number) => () =>
      this.transport.seek(this.transport.tick + seconds * this.client.welcome.tickRate);
    listenToShortcuts(
      {
        Space: () => this.transport.togglePause(),
        Comma: step(-1),
        Period: step(1),
        ArrowLeft: skip(-SKIP_S),
        ArrowRight: skip(SKIP_S),
        BracketLeft: ({ shiftKey }) => this.#hop(-1, shiftKey),
        BracketRight: ({ shiftKey }) => this.#hop(1, shiftKey),
      },
      signal,
    );
    const legend = KINDS.map((kind) => h("li", {}, kind));
    for (const item of legend) item.dataset.kind = item.textContent ?? "";
    return h(
      "div",
      "transport",
      iconButton("«", "Previous pin", "[", () => this.#hop(-1)),
      iconButton("‹", "One tick back", ",", step(-1)),
      this.#play,
      iconButton("›", "One tick on", ".", step(1)),
      iconButton("»", "Next pin", "]", () => this.#hop(1)),
      this.#speed,
      this.#time,
      h("ul", "legend", ...legend),
      ...extras,
    );
  }

  #hop(way: 1 | -1, marksOnly = false): void {
    const moments = this.moments.filter(({ kind }) => !marksOnly || kind === "mark");
    const found = neighbour(moments, this.transport.tick, way);
    if (found) this.visit(found);
  }

  #stretch(element: HTMLElement, { from, to }: { from: number; to: number }): HTMLElement {
    element.style.left = percent(this.transport.share(from));
    element.style.right = percent(1 - this.transport.share(to));
    return element;
  }

  #shade(ticks: { from: number; to: number }, className: string, title: string): void {
    this.#losses.append(this.#stretch(h("i", { className, title }), ticks));
  }
}
