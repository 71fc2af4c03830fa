/** msgpack, as Camber speaks it. */
import { Decoder, Encoder } from "@msgpack/msgpack";

const encoder = new Encoder({ ignoreUndefined: true });
const decoder = new Decoder();

export const pack = (value: unknown): Uint8Array => encoder.encode(value);
export const unpack = (bytes: Uint8Array): unknown => decoder.decode(bytes);
export const unpackAll = (bytes: Uint8Array): unknown[] => [...decoder.decodeMulti(bytes)];
