/** Follows docs/tutorial.md as its reader would: each block in order, and the page in Chromium. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Api, connect } from "camber-client";
import { browse } from "./browser.js";
import { PATIENCE_MS, ROOT, scratch, until } from "./harness.js";

const BLOCK = /^(.*)\n\n```(\w+)\n((?:.*\n)*?)```$/gm;
const COMMAND = /^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm;

async function freeAddresses(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const addresses = listeners.map((listener) => `127.0.0.1:${listener.address().port}`);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return addresses;
}

/** What the page shows as a command's output, in which "..." stands for any text. */
function patternOf(shown) {
  const parts = shown.trim().split("...");
  const literal = (part) => part.replace(/[^\w\s]/g, "\\$&");
  return new RegExp(`^${parts.map(literal).join(".*")}$`, "s");
}

/** A reader in a built clone, whose terminal keeps its folder and variables between commands. */
class Reader {
  #servers = [];

  constructor(t, server, site) {
    t.after(() => Promise.all(this.#servers.map(({ stop }) => stop("SIGKILL"))));
    const folder = scratch(t);
    const clone = join(folder, "camber");
    mkdirSync(clone);
    for (const name of ["build", "tools"]) symlinkSync(join(ROOT, name), join(clone, name));
    this.state = join(folder, "terminal.sh");
    writeFileSync(this.state, `export PWD='${clone}' npm_config_prefer_offline=true`);
    this.server = server;
    this.steps = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8")
      .replaceAll("127.0.0.1:7400", server)
      .replaceAll("127.0.0.1:8000", site)
      .split(/^## \d+\. /m)
      .slice(1);
  }

  /** Does the next step, which must have this title. */
  async follow(title) {
    const step = this.steps.shift();
    assert.equal(step.split("\n")[0], title);
    const blocks = [...step.matchAll(BLOCK)];
    assert.equal(2 * blocks.length, step.match(/^```/gm).length);
    for (const [, lead, language, code] of blocks) {
      if (language === "sh") assert.equal(code, "make web\n", "which is done before the tests");
      else if (language !== "console") this.#edit(lead, code);
      else for (const [, line, shown] of code.matchAll(COMMAND)) await this.#type(line, shown);
    }
  }

  /** Ctrl-C in the first terminal. */
  async stopCamber() {
    await this.#servers.findLast(({ line }) => line.startsWith("camber")).stop("SIGINT");
  }

  #edit(lead, code) {
    const [, how, name] = /(Save it as|Add it to|Add this to the end of) `(\S+)`.*:$/.exec(lead);
    const path = join(this.#run("pwd"), name);
    if (how === "Save it as") writeFileSync(path, code);
    else if (how === "Add this to the end of") appendFileSync(path, code);
    else writeFileSync(path, readFileSync(path, "utf8").replace("\n", `\n${code}`));
  }

  async #type(line, shown) {
    if (/\bserve\b/.test(line)) await this.#serve(line, patternOf(shown));
    else assert.match(this.#run(line), patternOf(shown));
  }

  #shell(line) {
    return ["-ec", `. "$0"; cd "$PWD"; ${line}`, this.state];
  }

  #run(line) {
    const options = { encoding: "utf8", timeout: 5 * PATIENCE_MS };
    return execFileSync("sh", this.#shell(`${line}; export -p >"$0"`), options).trim();
  }

  async #serve(line, pattern) {
    const listen = line.startsWith("camber") ? `--listen ${this.server}` : "2>&1";
    const child = spawn("sh", this.#shell(`exec ${line} ${listen}`), { detached: true });
    const exited = once(child, "exit");
    const running = () => child.exitCode === null && child.signalCode === null;
    const stop = (signal) => running() && process.kill(-child.pid, signal) && exited;
    this.#servers.push({ line, stop });
    let printed = "";
    child.stdout.on("data", (text) => {
      printed += text;
    });
    child.stderr.resume();
    await until(`${line} prints ${pattern}`, () => {
      assert.ok(running(), `${line} ended: ${printed}`);
      return pattern.test(printed.trim());
    });
  }
}

/** In the page: whether the canvas has pixels of each of these colours. */
function hasColours(colours) {
  const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 0, 600, 400);
  const pixels = new Set(new Uint32Array(data.buffer));
  return colours.every(([r, g, b]) => pixels.has(((255 << 24) | (b << 16) | (g << 8) | r) >>> 0));
}

/** Holds the arrow keys that keep the car in the middle of its lane, until the race is over. */
async function driveTheRace(t, page, server) {
  const { room } = (await new Api(server).rooms()).find(({ drivers }) => drivers);
  const sensors = { speed: true, waypoints: { distances: [14] } };
  const options = { room, role: "spectator", stream: "plain", rate: 60, sensors };
  const watcher = await connect(server, options);
  t.after(() => watcher.leave());
  await watcher.follow("Car");
  const held = {};
  await until("the race is over", async () => {
    const { speed, waypoints } = watcher.snapshot.sensors;
    const bearing = Math.atan2(waypoints[0].right, waypoints[0].forward);
    const keys = { ArrowUp: speed < 18, ArrowLeft: bearing < -0.15, ArrowRight: bearing > 0.15 };
    for (const [key, down] of Object.entries(keys))
      if (down !== held[key]) await page.keyboard[down ? "down" : "up"](key);
    Object.assign(held, keys);
    return watcher.results;
  });
  watcher.leave();
}

test("the tutorial leads from a built clone to a race and its replay", async (t) => {
  const [server, site] = await freeAddresses(2);
  const reader = new Reader(t, server, site);

  await reader.follow("Build Camber");
  await reader.follow("Start a server");
  assert.match(await (await fetch(`http://${server}/`)).text(), /viewer\.js/);
  await reader.stopCamber();
  await reader.follow("Lay a track");
  await reader.follow("Make it a race");
  await reader.follow("Spill some oil");
  await reader.follow("Set up a page");

  await reader.follow("Join your server");
  const page = await browse(t, `http://${site}/`);
  const says = (text) => page.locator("pre", { hasText: text }).waitFor();
  const shows = (...colours) => until("it is drawn", () => page.evaluate(hasColours, colours));
  const bundle = async () => (await fetch(`http://${site}/game.js`)).text();
  // For a quarter of a second, esbuild serves its last build without looking for edits.
  const editAndReload = async (...titles) => {
    const stale = await bundle();
    for (const title of titles) await reader.follow(title);
    await until("the edit is served", async () => (await bundle()) !== stale);
    await page.reload();
  };
  const [grey, black] = [128, 0].map((level) => [level, level, level]);
  const [red, white] = [0, 255].map((level) => [255, level, level]);
  await says("You drive Car");

  await editAndReload("Draw the world");
  await shows(grey, black, red, white);

  await editAndReload("Get ready");
  await says("On the grid: Ada, a bot, a bot, a bot");
  await page.keyboard.press("Enter");
  await says("Get set");

  await editAndReload("Drive", "Show the results");
  await says("Press Enter when you are ready");
  await page.keyboard.press("Enter");
  await driveTheRace(t, page, server);
  await says(/^(\d\. .*\n){4}Press Enter to race again$/);
  const [, seconds] = /^1\. .*: (\S+) s/.exec(await page.locator("pre").textContent());

  await reader.stopCamber();
  await reader.follow("Watch it again");
  const replay = await connect(server);
  t.after(() => replay.leave());
  await replay.playback({ seek: replay.welcome.playback.to, paused: true });
  const { standings } = replay.view().race;
  assert.equal(standings[0].finishSeconds.toFixed(2), seconds);
  // On a starved machine the keys come late, so Ada need not finish: one bend shows that they work.
  assert.ok(standings.find(({ id }) => id === "Car").distance > 120);
  assert.deepEqual(reader.steps, []);
});
