/** The C client's session, built to WebAssembly. It is told the time, and has no socket. */
import { readWasm } from "#platform";
import { asCamberError, CamberError } from "./error.js";
import { pack, unpack, unpackAll } from "./pack.js";
import type { Input, Join, Message } from "./protocol.js";
import type { Prediction, Snapshot, World, WorldEvent } from "./snapshot.js";
import { WorldReader } from "./world_reader.js";

/** Where camber.wasm is, or its bytes. */
export type WasmSource = string | URL | BufferSource;

export interface SessionOptions {
  join: Join;
  timeoutSeconds: number;
  resumeSeconds: number;
  wasm?: WasmSource;
  /** Takes each message for the server. */
  send(bytes: Uint8Array): void;
}

/** wasm/shell.h */
interface Shell {
  memory: WebAssembly.Memory;
  input(size: number): number;
  open(timeoutSeconds: number, resumeSeconds: number): number;
  failure(): number;
  join(now: number): void;
  lose(now: number): void;
  retryWait(now: number): number;
  receive(now: number): number;
  hold(throttle: number, brake: number, steer: number, buttons: number): void;
  unknownButton(): number;
  tend(now: number): number;
  snapshot(): number;
  present(now: number): number;
  predictions(): number;
  about(now: number): number;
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

/** libc's snprintf links these in, for a complaint that the core never gives it cause to print. */
const badFile = (): number => 8;
const WASI = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };

let bundled: WebAssembly.Module | undefined;

async function compile(source?: WasmSource): Promise<WebAssembly.Module> {
  if (source === undefined) {
    bundled ??= await compile(new URL("./camber.wasm", import.meta.url));
    return bundled;
  }
  const named = typeof source === "string" || source instanceof URL;
  return WebAssembly.compile(named ? await readWasm(source) : source);
}

const hex = (half = 0): string => half.toString(16).padStart(8, "0");

/** Each method is the call of camber_session.h that has its name. Times are in seconds. */
export class Session {
  /** Whether entities have `along` and `across`. */
  onTrack = false;
  /** The room's, by bit. */
  buttons: string[] = [];

  readonly #snapshots = new WorldReader();
  readonly #views = new WorldReader();
  #bytes = new Uint8Array();
  #numbers = new Float64Array();

  private constructor(private readonly shell: Shell) {}

  static async open(options: SessionOptions): Promise<Session> {
    let session: Session;
    const send = (at: number, size: number) => options.send(session.#copy(at >>> 0, size));
    try {
      const imports = { camber: { send }, wasi_snapshot_preview1: WASI };
      const instance = await WebAssembly.instantiate(await compile(options.wasm), imports);
      if (!("receive" in instance.exports)) throw new Error("this file is not of this release");
      session = new Session(instance.exports as unknown as Shell);
    } catch (cause) {
      throw asCamberError(cause, "no_wasm", "the client needs camber.wasm");
    }
    session.#put(pack(options.join));
    if (!session.shell.open(options.timeoutSeconds, options.resumeSeconds))
      throw new CamberError("invalid", `the options cannot be sent: ${session.failure}`);
    return session;
  }

  /** Why the connection is over, if it is. */
  get failure(): string | undefined {
    const at = this.shell.failure() >>> 0;
    return at === 0 ? undefined : this.#text(at);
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
    this.#put(bytes);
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
    const at = this.#index(address);
    return this.#views.read(this.#numbers, at, this.onTrack);
  }

  /** Those since the last call. */
  predictions(): Prediction[] {
    const address = this.shell.predictions();
    if (address === 0) return [];
    const at = this.#index(address);
    const [start = 0, size = 0] = this.#numbers.subarray(at, at + 2);
    const all = unpackAll(this.#copy(start, size)) as [number, 0 | 1 | 2 | 3, WorldEvent][];
    return all.map(([id, fate, event]) => ({ id, fate: FATES[fate], event }));
  }

  about(now: number, totals: Record<(typeof TOTALS)[number], number>): void {
    let at = this.#index(this.shell.about(now));
    for (const key of TOTALS) totals[key] = this.#numbers[at++] as number;
  }

  #bit(button: string): number {
    const bit = this.buttons.indexOf(button);
    if (bit >= 0) return 1 << bit;
    this.#put(new TextEncoder().encode(`${button}\0`));
    throw new RangeError(this.#text(this.shell.unknownButton() >>> 0));
  }

  #text(at: number): string {
    this.#look();
    return new TextDecoder().decode(this.#bytes.subarray(at, this.#bytes.indexOf(0, at)));
  }

  #snapshot(): Snapshot {
    const at = this.#index(this.shell.snapshot());
    const head = this.#numbers.subarray(at, at + 9);
    const [hasHash, high, low, hasInput, tick = 0, lead = 0, late = 0, rest = 0, size = 0] = head;
    const snapshot = this.#snapshots.read(
      this.#numbers,
      at + head.length,
      this.onTrack,
    ) as Snapshot;
    snapshot.type = "snapshot";
    snapshot.events = [];
    if (hasHash) snapshot.hash = hex(high) + hex(low);
    if (hasInput) snapshot.input = { tick, lead: Number.isNaN(lead) ? null : lead, late };
    return size > 0 ? Object.assign(snapshot, unpack(this.#copy(rest, size))) : snapshot;
  }

  /** The module's memory moves when it grows, which empties the arrays over it. */
  #look(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.shell.memory.buffer);
    this.#numbers = new Float64Array(this.shell.memory.buffer);
  }

  #require(address: number): number {
    if (address === 0) throw new CamberError("damaged", "the client is out of memory");
    this.#look();
    return address >>> 0;
  }

  #index(address: number): number {
    return this.#require(address) / Float64Array.BYTES_PER_ELEMENT;
  }

  #put(bytes: Uint8Array): void {
    const at = this.#require(this.shell.input(bytes.length));
    this.#bytes.set(bytes, at);
  }

  #copy(at: number, size: number): Uint8Array {
    this.#look();
    return this.#bytes.slice(at, at + size);
  }
}
