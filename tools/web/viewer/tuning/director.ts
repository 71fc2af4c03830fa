/** Sends changes to the room, and tells its drivers who made them. */
import type { Client } from "camber-client";
import { api } from "../address.js";
import { nameOf } from "../format.js";
import { asText } from "./controls.js";
import { keyOf, type Prop, runOf } from "./props.js";

/** A driver may say two things a second, so changes that come sooner are told together. */
const TELL_MS = 600;
/** So that it has at most the 500 bytes that chat takes, with a name before it. */
const MAX_TOLD_LETTERS = 100;
const AS_TUNING = { kind: "tuning" };

export class Director {
  /** The last words on each prop. */
  readonly #untold = new Map<string, string>();
  /** For each prop, how many changes have yet to be answered, and the tick at which the last acts. */
  readonly #sent = new Map<string, { unanswered: number; tick: number }>();
  #last: Promise<void> = Promise.resolve();

  constructor(private readonly client: Client) {
    client.on("welcome", () => {
      for (const sent of this.#sent.values()) sent.tick = 0;
    });
  }

  /**
   * It goes as an order over HTTP, which the token decides on and not the role. Each waits its turn,
   * and is dropped if its run ends meanwhile.
   */
  set(prop: Prop, value: unknown): Promise<void> {
    const { entityId, component, name } = prop;
    const run = runOf(this.client);
    const sent = this.#sent.get(keyOf(prop)) ?? { unanswered: 0, tick: 0 };
    const send = async (): Promise<void> => {
      if (run !== runOf(this.client)) return;
      const change = { entityId, component, props: { [name]: value } };
      const tick = await api().emit(this.client.welcome.room, "set", change);
      if (run !== runOf(this.client)) return;
      sent.tick = tick;
      const whose = nameOf(this.client, entityId);
      this.#tell(keyOf(prop), `set ${whose}'s ${name} to ${asText(value)}`);
    };
    this.#sent.set(keyOf(prop), sent);
    sent.unanswered++;
    this.#last = this.#last.then(send, send).finally(() => sent.unanswered--);
    return this.#last;
  }

  /** Whether the snapshot has yet to show this tab's last change of the prop. */
  isSetting(prop: Prop): boolean {
    const { unanswered = 0, tick = 0 } = this.#sent.get(keyOf(prop)) ?? {};
    return unanswered > 0 || this.client.snapshot.tick < tick;
  }

  #tell(topic: string, words: string): void {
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
