import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { decode, encode } from "@msgpack/msgpack";
import { Session } from "../dist/session.js";
import { camber, ROOT } from "./harness.js";

const CORPUS = join(ROOT, "replays/corpus");
const recordings = readdirSync(CORPUS, { recursive: true }).filter((name) => name.endsWith(".db"));

/** Hashes and mirror messages, in turn. */
function streamOf(name) {
  const options = { maxBuffer: 1 << 28 };
  return decode(execFileSync(join(ROOT, "build/web/corpus"), [join(CORPUS, name)], options));
}

/** A session that has been welcomed, with the messages that it sends in `sent`. */
async function watch(wasm) {
  const sent = [];
  const send = (bytes) => sent.push(decode(bytes));
  const session = await Session.open({ join: {}, timeoutSeconds: 9, resumeSeconds: 0, wasm, send });
  const read = (message) => session.receive(encode(message), 0);
  session.join(0);
  read({ type: "welcome", tick: 0, tickRate: 60 });
  return { read, desyncs: () => sent.filter(({ type }) => type === "desync").length };
}

test("the wasm build is under 225 kB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(new URL("../dist/camber.wasm", import.meta.url)));
  t.diagnostic(`camber.wasm is ${length} bytes gzipped`);
  assert.ok(length < 225_000);
});

for (const name of recordings)
  test(`the wasm build replays ${name} to the native hash of every tick`, async () => {
    const [recorded] = JSON.parse(camber("replay", "list", join(CORPUS, name), "--json"));
    const stream = streamOf(name);
    const mirror = await watch();
    let last;
    for (let i = 0; i < stream.length; i += 2) {
      last = mirror.read(stream[i + 1]);
      assert.equal(last.hash, stream[i], `tick ${last.tick}`);
    }
    assert.deepEqual([last.tick, last.hash, mirror.desyncs()], [recorded.to, recorded.hash, 0]);
  });

test("a mirror notices a wrong check, and a fresh state mends it", async () => {
  const [, state, , [code, frames, check, ...rest]] = streamOf(recordings[0]);
  const mirror = await watch();
  mirror.read(state);
  mirror.read([code, frames, (check ^ 1) >>> 0, ...rest]);
  assert.equal(mirror.desyncs(), 1);
  mirror.read(state);
  mirror.read([code, frames, check, ...rest]);
  assert.equal(mirror.desyncs(), 1);
});

test("a mirror refuses a damaged state, and frames without one", async () => {
  const [, state, , frames] = streamOf(recordings[0]);
  const mirror = await watch();
  state[5] = state[5].subarray(0, -9);
  assert.throws(() => mirror.read(state), { code: "damaged" });
  const other = await watch();
  assert.throws(() => other.read(frames), /before the state/);
  await assert.rejects(watch(new Uint8Array(4)), { code: "no_wasm" });
  const emptyModule = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  await assert.rejects(watch(emptyModule), { code: "no_wasm" });
});
