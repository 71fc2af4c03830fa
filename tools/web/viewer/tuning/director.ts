/** Sends changes to the room, and tells its drivers who made them. */
import type { Client } from "camber-client";
import { api } from "../address.js";
import { nameOf } from "../format.js";

/** A driver may say two things a second, so changes that come sooner are told together. */
const TELL_MS = 600;
/** So that it has at most the 500 bytes that chat takes, with a name before it. */
const MAX_TOLD_LETTERS = 100;
const AS_TUNING = { kind: "tuning" };

export class Director {
  /** The last words on each prop. */
  readonly #untold = new Map<string, string>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: Client) {}

  /** It goes as an order over HTTP, which the token decides on and not the role. Each waits its turn. */
  set(entityId: string, component: string, props: object): Promise<unknown> {
    const send = () => api().emit(this.client.welcome.room, "set", { entityId, component, props });
    this.#last = this.#last.then(send, send);
    return this.#last;
  }

  tell(topic: string, words: string): void {
    if (this.#untold.size === 0) setTimeout(() => this.#flush(), TELL_MS);
    this.#untold.set(topic, words);
  }

  /** The server puts a player's name to what they say. Where they may not, a director still may. */
  #flush(): void {
    const { room, car } = this.client.welcome;
    const text = [...[...this.#untold.values()].join(", ")].slice(0, MAX_TOLD_LETTERS).join("");
    const who = car ? nameOf(this.client, car) : "A spectator";
    this.#untold.clear();
    this.client
      .say(text, AS_TUNING)
      .catch(() => api().say(room, `${who} ${text}`, AS_TUNING))
      .catch(() => {}); // The change still shows in the event log.
  }
}
