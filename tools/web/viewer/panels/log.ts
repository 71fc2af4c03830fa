/** The simulation's events, up to the tick on screen. */
import type { Client, Snapshot, WorldEvent } from "camber-client";
import { api } from "../address.js";
import { h, labelled } from "../dom.js";
import { describeEvent, isOfTheRoad, isRoutine } from "../events.js";
import { Loader } from "../loader.js";
import { sheet } from "./sheet.js";
import { complain } from "./toast.js";

const KEPT = 200;
/** How far back a recording is read after a seek. The road's events fill the log much sooner. */
const RECALLED_S = { notable: 300, all: 20 };

export class EventLog {
  readonly #all = h("input", { type: "checkbox" });
  readonly #list = h("ol", { role: "log" });
  readonly element = sheet(
    "Events",
    "log",
    this.#list,
    labelled("Road and traffic too", this.#all),
  );
  readonly #loader = new Loader(complain);
  #events: WorldEvent[] = [];
  #drawn?: WorldEvent[];
  #run?: number;
  #seeks = 0;
  #seeking = false;
  #notableTypes?: string[];

  constructor(private readonly client: Client) {
    client.on("snapshot", (snapshot) => this.#hear(snapshot));
    client.on("playback", ({ tick }) => {
      this.#seeking ||= tick < client.snapshot.tick || tick > client.snapshot.tick + 1;
    });
    this.#hear(client.snapshot);
  }

  update(): void {
    const { playback } = this.client.welcome;
    if (this.element.hidden) return;
    if (playback && !this.#seeking)
      this.#loader.want(`${this.#seeks} ${this.#all.checked}`, () => this.#recall(playback.run));
    if (this.#drawn === this.#events) return;
    this.#drawn = this.#events;
    this.#list.replaceChildren(...this.#events.map((event) => this.#row(event)).reverse());
  }

  #row(event: WorldEvent): HTMLElement {
    const parts = [h("time", {}, String(event.tick)), h("b", {}, event.type)];
    return h("li", { title: JSON.stringify(event) }, ...parts, describeEvent(this.client, event));
  }

  #keep(events: WorldEvent[]): void {
    this.#events = events.filter((event) => this.#all.checked || !isRoutine(event)).slice(-KEPT);
  }

  /** A seek brings its tick's events again, and undoes the later ones. So does a new run. */
  #hear({ tick, events }: Snapshot): void {
    const { runNumber } = this.client.welcome;
    const from = runNumber === this.#run ? (events[0]?.tick ?? tick + 1) : 0;
    const before = this.#events.filter((event) => event.tick < from);
    const news = events.some((event) => this.#all.checked || !isRoutine(event));
    if (news || before.length < this.#events.length) this.#keep([...before, ...events]);
    this.#run = runNumber;
    this.#seeks += Number(this.#seeking);
    this.#seeking = false;
  }

  async #recall(run: string): Promise<void> {
    const { rules, tickRate } = this.client.welcome;
    const [to, seeks, all] = [this.client.snapshot.tick, this.#seeks, this.#all.checked];
    const from = Math.max(to - RECALLED_S[all ? "all" : "notable"] * tickRate, 0);
    this.#notableTypes ??= Object.keys((await api().catalogue(rules)).events).filter(
      (type) => !isOfTheRoad(type),
    );
    const earlier = await api().runEvents(run, all ? [] : this.#notableTypes, { from, to });
    if (seeks === this.#seeks && this.client.welcome.playback)
      this.#keep([...earlier, ...this.#events.filter(({ tick }) => tick > to)]);
  }
}
