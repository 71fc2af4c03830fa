/** Fetches what a panel shows: one thing at a time, and each only once however often it is wanted. */
export class Loader {
  #key?: string;
  #current?: AbortController;

  /** `signal` ends the panel's life. */
  constructor(
    private readonly fail: (cause: unknown) => void,
    signal?: AbortSignal,
  ) {
    signal?.addEventListener("abort", () => this.giveUp());
  }

  /** Call it with each update. It does nothing while `key` is that of the last load. */
  want(key: string, load: (signal: AbortSignal) => Promise<void>): void {
    if (this.#current || key === this.#key) return;
    this.#key = key;
    this.#current = new AbortController();
    const { signal } = this.#current;
    load(signal)
      .catch((cause) => {
        if (signal.aborted) this.#key = undefined;
        else this.fail(cause);
      })
      .finally(() => {
        this.#current = undefined;
      });
  }

  /** Ends the load that is under way. The server has few places for long reads. */
  giveUp(): void {
    this.#current?.abort();
  }
}
