/** The C client's session, built to WebAssembly. It is told the time, and has no socket. */
import { CamberError } from "./error.js";
import { pack, unpack, unpackAll } from "./pack.js";
import type { Input, Join, Message } from "./protocol.js";
import type { Prediction, Snapshot, World, WorldEvent } from "./snapshot.js";
import { Wasm, type WasmSource } from "./wasm.js";
import { WorldReader } from "./world_reader.js";

export interface SessionOptions {
  join: Join;
  timeoutSeconds: number;
  resumeSeconds: number;
  wasm?: WasmSource;
  /** Takes each message for the server. */
  send(bytes: Uint8Array): void;
}

const Heard = { message: 1, snapshot: 2 };
const FATES = ["predicted", "confirmed", "cancelled", "unpredicted"] as const;
const TOTALS = [
  "roundTrip",
  "lead",
  "lateInputs",
  "corrections",
  "correctedMetres",
  "desyncs",
  "snapshots",
] as const;

const hex = (half = 0): string => half.toString(16).padStart(8, "0");

/** Each method is the call of camber_session.h that has its name. Times are in seconds. */
export class Session {
  /** Whether entities have `along` and `across`. */
  onTrack = false;
  /** The room's, by bit. */
  buttons: string[] = [];

  readonly #snapshots = new WorldReader();
  readonly #views = new WorldReader();

  private readonly shell: Wasm["shell"];

  private constructor(private readonly wasm: Wasm) {
    this.shell = wasm.shell;
  }

  static async open(options: SessionOptions): Promise<Session> {
    const session = new Session(await Wasm.open(options.wasm, options.send));
    session.wasm.put(pack(options.join));
    if (!session.shell.open(options.timeoutSeconds, options.resumeSeconds))
      throw new CamberError("invalid", `the options cannot be sent: ${session.failure}`);
    return session;
  }

  /** Why the connection is over, if it is. */
  get failure(): string | undefined {
    return this.wasm.failure;
  }

  join(now: number): void {
    this.shell.join(now);
  }

  lose(now: number): void {
    this.shell.lose(now);
  }

  retryWait(now: number): number {
    return this.shell.retryWait(now);
  }

  /** Takes one message, and gives it back unless it was only for the session. */
  receive(bytes: Uint8Array, now: number): Snapshot | Message | undefined {
    this.wasm.put(bytes);
    const heard = this.shell.receive(now);
    if (heard === Heard.message) return unpack(bytes) as Message;
    if (this.failure) throw new CamberError("damaged", this.failure);
    return heard === Heard.snapshot ? this.#snapshot() : undefined;
  }

  /** Holds an input, which `tend` sends for each tick. */
  hold({ throttle = 0, brake = 0, steer = 0, buttons = [] }: Input): void {
    const mask = buttons.reduce((held, name) => held | this.#bit(name), 0);
    this.shell.hold(throttle, brake, steer, mask);
  }

  tend(now: number): number {
    return this.shell.tend(now);
  }

  /** A world that is the caller's to change. */
  present(now: number): World | undefined {
    const address = this.shell.present(now);
    if (address === 0) return undefined;
    const at = this.wasm.index(address);
    return this.#views.read(this.wasm.numbers, at, this.onTrack);
  }

  /** Those since the last call. */
  predictions(): Prediction[] {
    const address = this.shell.predictions();
    if (address === 0) return [];
    const at = this.wasm.index(address);
    const [start = 0, size = 0] = this.wasm.numbers.subarray(at, at + 2);
    const all = unpackAll(this.wasm.copy(start, size)) as [number, 0 | 1 | 2 | 3, WorldEvent][];
    return all.map(([id, fate, event]) => ({ id, fate: FATES[fate], event }));
  }

  about(now: number, totals: Record<(typeof TOTALS)[number], number>): void {
    let at = this.wasm.index(this.shell.about(now));
    for (const key of TOTALS) totals[key] = this.wasm.numbers[at++] as number;
  }

  #bit(button: string): number {
    const bit = this.buttons.indexOf(button);
    if (bit >= 0) return 1 << bit;
    this.wasm.put(new TextEncoder().encode(`${button}\0`));
    throw new RangeError(this.wasm.text(this.shell.unknownButton() >>> 0));
  }

  #snapshot(): Snapshot {
    const at = this.wasm.index(this.shell.snapshot());
    const head = this.wasm.numbers.subarray(at, at + 9);
    const [hasHash, high, low, hasInput, tick = 0, lead = 0, late = 0, rest = 0, size = 0] = head;
    const snapshot = this.#snapshots.read(
      this.wasm.numbers,
      at + head.length,
      this.onTrack,
    ) as Snapshot;
    snapshot.type = "snapshot";
    snapshot.events = [];
    if (hasHash) snapshot.hash = hex(high) + hex(low);
    if (hasInput) snapshot.input = { tick, lead: Number.isNaN(lead) ? null : lead, late };
    return size > 0 ? Object.assign(snapshot, unpack(this.wasm.copy(rest, size))) : snapshot;
  }
}
