/** The followed car's telemetry, over a window of the run that keeps the present tick in view. */
import type { Client, Telemetry } from "camber-client";
import { api } from "../address.js";
import { h, percent, setText } from "../dom.js";
import { explainInOneLine } from "../failure.js";
import { Loader } from "../loader.js";
import { type Lane, lanesOf } from "./lanes.js";
import type { Transport } from "./transport.js";

/** The most that the server gives. The usual window then has one for each tick. */
const SAMPLES = 2000;
/** The last is the longest that it gives. */
const WINDOWS_S = { "4 s": 4, "20 s": 20, "2 min": 120, "1 h": 3600 };

export class Plots {
  readonly zoom = h(
    "select",
    { ariaLabel: "Plotted span" },
    ...Object.entries(WINDOWS_S).map(([label, s]) => new Option(label, `${s}`, false, s === 20)),
  );
  readonly #rows = h("div");
  readonly #cursor = h("i", "cursor");
  readonly #marks = h("div");
  readonly #over = h("div", "over", this.#marks, this.#cursor);
  readonly element = h("div", "plots", this.#rows, this.#over);
  readonly #loader: Loader;
  /** The ticks that are wanted. */
  window = { from: 0, to: -1 };
  #telemetry?: Telemetry;
  #lanes: [Lane, HTMLElement][] = [];

  constructor(
    private readonly client: Client,
    private readonly transport: Transport,
    signal: AbortSignal,
  ) {
    this.#loader = new Loader((cause) => this.#fail(cause), signal);
    this.zoom.onchange = () => this.#loader.giveUp();
    this.#over.onclick = ({ clientX }) => {
      const { left, width } = this.#over.getBoundingClientRect();
      const { from, to } = this.#telemetry ?? this.window;
      transport.seek(Math.floor(from + ((clientX - left) / width) * (to - from + 1)), true);
    };
  }

  update(tick: number, car?: string): void {
    this.#frame(tick);
    if (this.element.hidden || !car) return;
    const query = { car, ...this.window, samples: SAMPLES };
    this.#loader.want(JSON.stringify(query), async (signal) =>
      this.#draw(await api().telemetry(this.transport.playback.run, { ...query, signal })),
    );
    if (!this.#telemetry) return;
    const { from, every, car: plotted } = this.#telemetry;
    const sample = plotted === car ? Math.floor((tick - from) / every) : -1;
    this.#place(this.#cursor, tick);
    for (const [lane, value] of this.#lanes) setText(value, lane.read(sample));
  }

  #fail(cause: unknown): void {
    this.#lanes = [];
    this.#rows.replaceChildren(h("p", "problem", explainInOneLine(cause)));
  }

  #frame(tick: number): void {
    const { from: first, to: last } = this.transport.playback;
    const ticks = Math.min(Number(this.zoom.value) * this.client.welcome.tickRate, last - first);
    const { from, to } = this.window;
    if (to - from === ticks && tick >= from && tick <= to) return;
    const start = Math.min(Math.max(tick - Math.floor(ticks / 2), first), last - ticks);
    this.window = { from: start, to: start + ticks };
  }

  #place(line: HTMLElement, tick: number): HTMLElement {
    const { from, to } = this.#telemetry ?? this.window;
    line.hidden = tick < from || tick > to;
    line.style.left = percent((tick - from + 0.5) / (to - from + 1));
    return line;
  }

  #draw(telemetry: Telemetry): void {
    this.#telemetry = telemetry;
    this.#lanes = lanesOf(telemetry).map((lane) => [lane, h("output")]);
    const rows = this.#lanes.map(([{ label, group, plot }, value]) =>
      h(
        "div",
        { className: `lane of-${group}`, role: "group", ariaLabel: label },
        h("span", { title: label }, label),
        plot,
        value,
      ),
    );
    const more =
      telemetry.truncated && h("small", {}, "There are too many series to plot them all.");
    this.#rows.replaceChildren(...rows, more || "");
    const { from, to } = telemetry;
    const ticks = this.transport.playback.marks.map(({ tick }) => tick);
    const within = new Set(ticks.filter((tick) => tick >= from && tick <= to));
    this.#marks.replaceChildren(...[...within].map((tick) => this.#place(h("i"), tick)));
  }
}
