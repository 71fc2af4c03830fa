/** Fetches what a panel shows: one thing at a time, and each only once however often it is wanted. */
export class Loader {
  #key?: string;
  #busy = false;

  constructor(private readonly fail: (cause: unknown) => void) {}

  /** Call it with each update. It does nothing while `key` is that of the last load. */
  want(key: string, load: () => Promise<void>): void {
    if (this.#busy || key === this.#key) return;
    this.#key = key;
    this.#busy = true;
    load()
      .catch(this.fail)
      .finally(() => {
        this.#busy = false;
      });
  }
}
