/** Sends changes to the room, and tells its drivers who made them. */
import { CamberError, type Client, connect } from "camber-client";
import { server, setting } from "../address.js";
import { ownPlayer } from "../race/terms.js";

/** A driver may say two things a second, so changes that come sooner are told together. */
const TELL_MS = 600;
const MAX_TOLD_LETTERS = 160;

export class Director {
  #second?: Promise<Client>;
  /** The last words on each prop. */
  readonly #untold = new Map<string, string>();

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () =>
      this.#second?.then(
        (second) => second.leave(),
        () => {},
      ),
    );
  }

  /** A client that may not direct opens a second connection that may, if its token allows. */
  async set(entityId: string, component: string, props: object): Promise<void> {
    const command = { entityId, component, props };
    try {
      await (await this.#sender()).emit("set", command);
    } catch (cause) {
      if (!(cause instanceof CamberError && cause.code === "forbidden")) throw cause;
      await (await this.#connect()).emit("set", command);
    }
  }

  /** The server puts the sender's name to it. */
  tell(topic: string, words: string): void {
    if (this.#untold.size === 0) setTimeout(() => this.#flush(), TELL_MS);
    this.#untold.set(topic, words);
  }

  async #flush(): Promise<void> {
    const text = [...[...this.#untold.values()].join(", ")].slice(0, MAX_TOLD_LETTERS).join("");
    this.#untold.clear();
    const say = async () => (await this.#sender()).say(text, { kind: "tuning" });
    await say().catch(() => {}); // In a room without chat, the change shows only in the log.
  }

  async #sender(): Promise<Client> {
    const second = await this.#second?.catch(() => undefined);
    const fits = second?.state === "joined" && second.welcome.room === this.client.welcome.room;
    return fits ? second : this.client;
  }

  /** Changes that are refused together wait for each other here, and so share one connection. */
  #connect(): Promise<Client> {
    const before = this.#sender();
    const last = this.#second;
    this.#second = before.then(async (sender) => {
      if (sender !== this.client) return sender;
      (await last?.catch(() => undefined))?.leave();
      const { room, car } = this.client.welcome;
      const name = ownPlayer(this.client)?.name ?? setting("name") ?? car ?? undefined;
      const token = setting("token");
      return connect(server, { room, name, token, role: "director", stream: "delta", rate: 1 });
    });
    return this.#second;
  }
}
