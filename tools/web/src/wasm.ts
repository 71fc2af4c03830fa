/** An instance of camber.wasm, and the way in and out of its memory. */
import { readWasm } from "#platform";
import { asCamberError, CamberError } from "./error.js";

/** Where camber.wasm is, or its bytes. */
export type WasmSource = string | URL | BufferSource;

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
  openGhost(): number;
  ghostAt(seconds: number): number;
  ghostBeside(
    seconds: number,
    laps: number,
    distance: number,
    lastLap: number,
    finish: number,
  ): number;
}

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

export class Wasm {
  /** Its memory, which is good from `index` until the next call. */
  numbers = new Float64Array();
  #bytes = new Uint8Array();

  private constructor(readonly shell: Shell) {}

  /** `pass` takes each message for the server. */
  static async open(source?: WasmSource, pass?: (bytes: Uint8Array) => void): Promise<Wasm> {
    let wasm: Wasm;
    const send = (at: number, size: number) => pass?.(wasm.copy(at >>> 0, size));
    try {
      const imports = { camber: { send }, wasi_snapshot_preview1: WASI };
      const instance = await WebAssembly.instantiate(await compile(source), imports);
      if (!("openGhost" in instance.exports)) throw new Error("this file is not of this release");
      wasm = new Wasm(instance.exports as unknown as Shell);
    } catch (cause) {
      throw asCamberError(cause, "no_wasm", "the client needs camber.wasm");
    }
    return wasm;
  }

  get failure(): string | undefined {
    const at = this.shell.failure() >>> 0;
    return at === 0 ? undefined : this.text(at);
  }

  /** Where in `numbers` an address is. */
  index(address: number): number {
    return this.#require(address) / Float64Array.BYTES_PER_ELEMENT;
  }

  /** Gives the next call its input. */
  put(bytes: Uint8Array): void {
    const at = this.#require(this.shell.input(bytes.length));
    this.#bytes.set(bytes, at);
  }

  copy(at: number, size: number): Uint8Array {
    this.#look();
    return this.#bytes.slice(at, at + size);
  }

  text(at: number): string {
    this.#look();
    return new TextDecoder().decode(this.#bytes.subarray(at, this.#bytes.indexOf(0, at)));
  }

  /** The module's memory moves when it grows, which empties the arrays over it. */
  #look(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.shell.memory.buffer);
    this.numbers = new Float64Array(this.shell.memory.buffer);
  }

  #require(address: number): number {
    if (address === 0) throw new CamberError("damaged", "the client is out of memory");
    this.#look();
    return address >>> 0;
  }
}
