/** How the connection is doing. */
import type { Client } from "camber-client";
import { h, setText } from "../dom.js";
import { sheet } from "./sheet.js";

const RATE_WINDOW_MS = 2000;

export class Network {
  readonly #list = h("dl");
  readonly element = sheet("Network", "network narrow", this.#list);
  readonly #values = new Map<string, HTMLElement>();
  readonly #totals: { at: number; down: number; up: number }[] = [];

  constructor(private readonly client: Client) {}

  update(): void {
    const { stats, welcome, snapshot } = this.client;
    const now = { at: performance.now(), down: stats.bytesDown, up: stats.bytesUp };
    this.#totals.push(now);
    while (now.at - (this.#totals[1]?.at ?? now.at) > RATE_WINDOW_MS) this.#totals.shift();
    const [then = now] = this.#totals;
    const rate = (way: "down" | "up") =>
      ((now[way] - then[way]) / (now.at - then.at || 1)).toFixed(1);

    const mirror = welcome.stream === "mirror";
    const driver = welcome.car !== null;
    this.#show("tick", String(snapshot.tick));
    this.#show("stream", welcome.stream);
    this.#show("round trip", `${(stats.roundTrip * 1000).toFixed(0)} ms`);
    this.#show("input lead", driver && `${stats.lead.toFixed(1)} ticks`);
    this.#show("late inputs", driver && String(stats.lateInputs));
    this.#show("corrections", driver && mirror && String(stats.corrections));
    this.#show("hash mismatches", mirror && String(stats.desyncs));
    this.#show("down / up", `${rate("down")} / ${rate("up")} kB/s`);
  }

  #show(label: string, text: string | false): void {
    let value = this.#values.get(label);
    if (!value) {
      value = h("dd", { ariaLabel: label });
      this.#values.set(label, value);
      this.#list.append(h("div", {}, h("dt", {}, label), value));
    }
    setText(value, text || "");
  }
}
