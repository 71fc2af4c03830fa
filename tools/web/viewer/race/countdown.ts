/** A time that a `lobby` message gave, which runs down between two of them. */
import type { Client } from "camber-client";

export class Countdown {
  #heardAt = performance.now();

  constructor(
    private readonly client: Client,
    private readonly key: "startsIn" | "stopsIn",
  ) {
    client.on("lobby", () => {
      this.#heardAt = performance.now();
    });
  }

  /** Whole ones, rounded up. */
  get seconds(): number | undefined {
    const given = this.client.lobby?.[this.key];
    if (typeof given !== "number") return undefined;
    return Math.max(Math.ceil(given - (performance.now() - this.#heardAt) / 1000), 0);
  }
}
