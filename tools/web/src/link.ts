/** One WebSocket to a server: bytes in and out, and replies matched to requests. */
import { openSocket } from "#platform";
import { asCamberError, CamberError } from "./error.js";
import { pack } from "./pack.js";
import type { Message } from "./protocol.js";

export interface LinkOwner {
  /** Gets each message. If it throws, the link ends. */
  hear(bytes: Uint8Array): void;
  /** Called once, last. */
  end(cause: CamberError): void;
  traffic: { bytesDown: number; bytesUp: number };
}

interface Pending {
  resolve(reply: unknown): void;
  reject(error: CamberError): void;
  /** The type of a message that answers it without echoing its id. */
  awaits?: string;
  /** What it awaits once its id has been echoed. */
  sequel?: string;
}

export class Link {
  readonly #socket: WebSocket;
  readonly #pending = new Map<number, Pending>();
  /** What was sent before the socket opened; undefined since. */
  #early: Uint8Array[] | undefined = [];
  #lastId = 0;
  #ended?: CamberError;

  constructor(
    url: URL,
    private readonly owner: LinkOwner,
  ) {
    this.#socket = openSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      for (const bytes of this.#early ?? []) this.#socket.send(bytes);
      this.#early = undefined;
    };
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#socket.onerror = this.#socket.onclose = (event: Event) => {
      const detail = "message" in event && event.message ? `: ${event.message}` : "";
      if (this.#early)
        this.end(new CamberError("unreachable", `cannot connect to ${url}${detail}`));
      else this.end(new CamberError("lost", `the connection to ${url} was lost${detail}`));
    };
  }

  get open(): boolean {
    return !this.#ended;
  }

  send(bytes: Uint8Array): void {
    if (this.#ended) return;
    this.owner.traffic.bytesUp += bytes.length;
    if (this.#early) this.#early.push(bytes);
    else this.#socket.send(bytes);
  }

  request<Reply>(message: Message, awaits?: string, sequel?: string): Promise<Reply> {
    this.send(pack({ ...message, id: this.#lastId + 1 }));
    return this.expect(awaits, sequel);
  }

  /** Waits under the next id: for its echo, or else for a message of the type `awaits`. */
  expect<Reply>(awaits?: string, sequel?: string): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#ended) reject(this.#ended);
      else this.#pending.set(++this.#lastId, { resolve, reject, awaits, sequel } as Pending);
    });
  }

  /** Answers the oldest request that awaits a message of this type, or `all` of them. */
  deliver(type: string, reply: unknown, all = false): void {
    for (const [id, { awaits }] of this.#pending) {
      if (awaits !== type) continue;
      this.#take(id)?.resolve(reply);
      if (!all) return;
    }
  }

  /** Answers the request whose id the message echoes. */
  answer(reply: Message): void {
    const pending = this.#pending.get(reply.id as number);
    if (pending?.sequel) pending.awaits = pending.sequel;
    else if (!pending?.awaits) this.#take(reply.id)?.resolve(reply);
  }

  /** Rejects the request with this id. Returns false if there is none. */
  refuse(id: unknown, error: CamberError): boolean {
    const pending = this.#take(id);
    pending?.reject(error);
    return pending !== undefined;
  }

  end(cause: CamberError): void {
    if (this.#ended) return;
    this.#ended = cause;
    this.#socket.close();
    for (const { reject } of this.#pending.values()) reject(cause);
    this.#pending.clear();
    this.owner.end(cause);
  }

  #take(id: unknown): Pending | undefined {
    const pending = this.#pending.get(id as number);
    this.#pending.delete(id as number);
    return pending;
  }

  #receive(bytes: Uint8Array): void {
    if (this.#ended) return;
    this.owner.traffic.bytesDown += bytes.length;
    try {
      this.owner.hear(bytes);
    } catch (cause) {
      this.end(asCamberError(cause, "damaged", "what came is not a Camber message"));
    }
  }
}
