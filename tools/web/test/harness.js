/** Servers, a slow network and a browser, each of which ends with the test that made it. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const CAMBER = join(ROOT, "build/camber");
/** Generous, since only a failing test waits it out. */
export const PATIENCE_MS = 60_000;

export function camber(...words) {
  return execFileSync(CAMBER, words, { encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "camber-web-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function until(what, check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(10)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** A scene with a race along a straight. */
export function dash(distance = 1) {
  const points = [0, 500, 1000].map((z) => ({ x: 0, z, width: 30 }));
  return {
    Car: { tags: ["player"], components: { CarDrive: {} } },
    Strip: { components: { Track: { points }, Race: { distance, countdownSeconds: 0.2 } } },
  };
}

/** With an `earlier` server, it takes that one's address and database. */
export async function serve(t, words = [], program = CAMBER, earlier = {}) {
  let child;
  t.after(() => child.kill("SIGKILL"));
  const { db = join(scratch(t), "runs.db"), address: listen = "127.0.0.1:0" } = earlier;
  const flags = ["--listen", listen, "--db", db, "--threads", "1", "--max-load", "1"];
  child = spawn(program, ["serve", ...words, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  return { address: await addressOf(child), db, child };
}

async function addressOf(child) {
  for await (const line of createInterface({ input: child.stdout })) {
    const [, address] = /^listening on (\S+)/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error(`${child.spawnargs.join(" ")} did not start`);
}

/** `camber replay serve`. */
export async function serveReplay(t, file) {
  let child;
  t.after(() => child.kill("SIGKILL"));
  const flags = ["--listen", "127.0.0.1:0", "--db", join(scratch(t), "takeovers.db")];
  child = spawn(CAMBER, ["replay", "serve", file, ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  return { address: await addressOf(child), child };
}

/** A way to the server that delays all bytes, and can be cut and blocked. */
export async function proxy(t, target, delayMs = 0) {
  const sockets = new Set();
  const way = { blocked: false, cut: () => [...sockets].map((socket) => socket.destroy()) };
  const relay = (from, to) => {
    sockets.add(from.setNoDelay());
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), delayMs));
    from.on("close", () => setTimeout(() => to.destroy(), delayMs));
    from.on("error", () => to.destroy());
  };
  const listener = createServer((near) => {
    if (way.blocked) return near.destroy();
    const far = connect(Number(target.split(":")[1]), "127.0.0.1");
    relay(near, far);
    relay(far, near);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close() && way.cut());
  return Object.assign(way, { address: `127.0.0.1:${listener.address().port}` });
}
