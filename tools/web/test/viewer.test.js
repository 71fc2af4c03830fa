/** The viewer, in headless Chromium. */
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Api, connect } from "camber-client";
import { browse } from "./browser.js";
import { camber, dash, proxy, ROOT, scratch, serve, until } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)><b>Eve</b>";

const open = (t, address, place = "") =>
  browse(t, `http://${address}/#${new URLSearchParams(place)}`);
const figure = async (page, label) =>
  Number(await page.getByLabel(label, { exact: true }).textContent());
const press = (page, name) => page.getByRole("button", { name }).click();
const says = (page, words) => page.getByRole("alert").getByText(words).first().waitFor();

test("a driver crosses oil by keyboard with no hash mismatch, and scrubs the replay", async (t) => {
  const { address, db } = await serve(t);
  const page = await open(t, address);
  await until("it offers a scene", () => page.getByLabel("Scene").inputValue());
  assert.equal(await page.getByLabel("Scene").inputValue(), "highway");
  await page.getByLabel("Scene").selectOption("skidpad");
  await page.getByLabel("Room name").fill("pad");
  await page.getByLabel("Players").fill("1");
  await page.getByLabel("Bots").fill("0");
  await press(page, "Make the room and drive");
  const start = await until("it has joined", () => figure(page, "tick"));

  await page.keyboard.down("KeyW");
  await page.locator(".log li", { hasText: /surfacePatch\.entered.*oil/ }).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.keyboard.press("KeyM"),
  ]);
  await page.keyboard.down("ArrowRight");
  const turning = await figure(page, "tick");
  await until(
    "ten seconds are driven",
    async () => (await figure(page, "tick")) > Math.max(start + 660, turning + 180),
  );
  assert.equal(await page.getByLabel("stream").textContent(), "mirror");
  assert.equal(await page.getByLabel("hash mismatches").textContent(), "0");

  const [report] = JSON.parse(camber("replay", "verify", await download.path(), "--json"));
  assert.ok(report.ok && report.ticks > 0);
  await page.getByAltText("All rooms").click();
  await page.locator("li", { hasText: "skidpad" }).getByRole("link", { name: "Replay" }).click();
  await page.locator(".pins .mark").waitFor();
  const [{ marks }] = JSON.parse(camber("replay", "list", db, "--run", report.run, "--json"));
  assert.equal(marks.length, 1); // a desync would have left one too
  const recorded = (tick) =>
    JSON.parse(camber("replay", "show", db, "--run", report.run, "--at", `${tick}`)).cars[0];
  assert.ok(recorded(turning + 150).x > 1, "the right arrow steers to the right");

  const shows = async (tick) => {
    await page.locator(".transport output", { hasText: new RegExp(`tick ${tick}$`) }).waitFor();
    const speed = (Math.abs(recorded(tick).speed) * 3.6).toFixed(0);
    await page.locator(".speed", { hasText: new RegExp(`^${speed}$`) }).waitFor();
  };
  await press(page, "Pause");
  await page.getByRole("button", { name: "Play" }).waitFor();
  for (const tick of [start + 500, start + 40]) {
    await page.getByLabel("Timeline").fill(String(tick));
    await shows(tick);
  }
  await press(page, "+1 tick");
  await shows(start + 41);
  await page.locator(".pins .patch").last().dispatchEvent("click");
  await page.locator(".surface", { hasText: "oil" }).waitFor();
  await page.locator(".pins .mark").click();
  await shows(marks[0].tick);
  await page.getByLabel("Speed").selectOption("0.25×");
  await press(page, "Play");
  await until("it plays on", async () => (await figure(page, "tick")) > marks[0].tick + 2);

  await press(page, "Take over here");
  await page.getByLabel("input lead").waitFor();
  assert.equal(await page.getByLabel("hash mismatches").textContent(), "0");
  const runs = () => new Api(address).runs();
  await until("it is recorded", async () =>
    (await runs()).some(({ parent }) => parent === report.run),
  );

  await page.goto(`http://${address}/#replay=${report.run}&tick=${start + 70}`);
  await shows(start + 70);
});

test("two browsers race, one by gamepad, and a name with markup stays text", async (t) => {
  const { address } = await serve(t);
  const straight = {
    Track: {
      points: [
        { x: 0, z: 0 },
        { x: 0, z: -120 },
      ],
    },
    Race: { countdownSeconds: 1 },
  };
  const scene = {
    Course: { components: straight },
    Car: { tags: ["player"], components: { CarDrive: {} } },
  };
  await new Api(address).createRoom({ room: "heat", scene, seats: 2, lobbySeconds: 300 });
  const pages = await Promise.all(
    ["Ada", MARKUP].map((name) => open(t, address, { room: "heat", name })),
  );
  const [ada, eve] = pages;
  for (const page of pages) {
    await page.locator(".standings li").nth(1).waitFor();
    await page.locator("canvas[data-track]").waitFor();
  }
  await ada.locator(".tags").getByText(MARKUP, { exact: true }).waitFor();
  for (const page of pages) await page.keyboard.press("Enter");
  await ada.keyboard.down("ArrowUp");
  await eve.evaluate(() => {
    navigator.getGamepads = () => [null, { axes: [0.05], buttons: { 7: { value: 0.6 } } }];
  });
  for (const page of pages) {
    await page.getByRole("button", { name: "Race again" }).waitFor();
    assert.deepEqual((await page.locator(".standings li b").allTextContents()).sort(), [
      MARKUP,
      "Ada",
    ]);
    assert.match(await page.locator(".banner h2").textContent(), /^Finished P[12]$/);
    assert.equal(await page.locator("img[src=x]").count(), 0);
    assert.equal(await page.getByLabel("hash mismatches").textContent(), "0");
  }
  await ada.getByAltText("All rooms").click();
  await ada.getByText(MARKUP).waitFor();
});

test("a match shows no laps, and tells an eliminated driver so and then the scores", async (t) => {
  const { address } = await serve(t);
  const source = `on("start", () => {
    command("pool.spawn", { pool: "Shot", owner: "Car#2", y: 1, z: 8 });
    command("seat.eliminate", { entityId: "Car" });
  });`;
  const scene = {
    Car: { tags: ["player"], components: { CarDrive: { maxSpeed: 0 } } },
    Shot: { components: { Pool: {}, Projectile: { speed: 0, seconds: 600, ownerSeconds: 600 } } },
    Match: { components: { Game: { match: true, source } } },
  };
  await new Api(address).createRoom({ room: "duel", scene, seats: 2, bots: 1, lobbySeconds: 300 });
  const page = await open(t, address, { room: "duel" });
  await press(page, "Ready");
  await page.getByRole("heading", { name: "Eliminated P2" }).waitFor();
  assert.ok(await page.getByText("Lap", { exact: true }).isHidden());

  const director = await connect(address, { room: "duel", role: "director" });
  t.after(() => director.leave());
  await director.request({ type: "command", command: "game.finish", ranking: [["Car", 12.5]] });
  await page.getByRole("heading", { name: "Match over: P1" }).waitFor();
  await page.getByLabel("standings").getByText("12.5").waitFor();
});

test("a driver picks a class in the lobby, jumps a ramp, and presses each button", async (t) => {
  const { address } = await serve(t);
  const heights = { 0: 0, 60: 0, 70: 0.4, 80: 3, 90: 0.4, 100: 0, 2000: 0 };
  const points = Object.entries(heights).map(([z, y]) => ({ x: 0, y, z: Number(z) }));
  const scene = {
    Course: { components: { Track: { points }, Race: { countdownSeconds: 0 } } },
    Car: { tags: ["player"], components: { CarDrive: {} } },
    Van: { tags: ["class"], components: { MeshPrimitive: { width: 2, height: 2, depth: 5 } } },
    Match: { components: { Game: { buttons: ["horn"] } } },
  };
  await new Api(address).createRoom({ room: "ramp", scene, lobbySeconds: 300 });
  const page = await open(t, address, { room: "ramp" });
  const logs = (hasText) => page.locator(".log li", { hasText }).first().waitFor();
  await press(page, "Van");
  await page.getByRole("button", { name: "Van", pressed: true }).waitFor();
  await logs(/seat\.taken.*Van/);
  const keys = await page.locator(".hint li").allTextContents();
  assert.deepEqual(keys.slice(1), ["Spacehandbrake", "Rrescue", "Ehorn", "⌫restart, when alone"]);

  await page.keyboard.press("Enter");
  await page.keyboard.down("KeyW");
  await logs(/car\.landed/);
  await page.keyboard.press("Space");
  await logs(/button\.released.*handbrake/);
  await page.keyboard.press("Digit1");
  await logs(/button\.released.*horn/);
  await page.evaluate(() => {
    navigator.getGamepads = () => [{ axes: [], buttons: { 3: { value: 1 } } }];
  });
  await logs(/car\.reset.*asked/);
  assert.equal(await page.getByLabel("hash mismatches").textContent(), "0");
});

test("the tuning panel directs, and a lost connection and a full room are said plainly", async (t) => {
  const server = await serve(t, ["skidpad", "--seats", "1"]);
  const way = await proxy(t, server.address);
  const page = await open(t, way.address, { room: "main" });
  const watcher = await connect(server.address, { role: "spectator" });
  t.after(() => watcher.leave());
  await press(page, "Tune");
  const box = page.locator("label", { hasText: "maxSpeed" }).getByRole("spinbutton");
  await box.fill("55");
  await box.press("Enter");
  await until("it applies", () => watcher.snapshot.cars[0].handling.maxSpeed === 55);

  way.blocked = true;
  way.cut();
  await says(page, "The connection is lost");
  way.blocked = false;
  await page.locator(".veil").waitFor({ state: "detached" });

  await page.getByAltText("All rooms").click();
  await until("the seat is free", () => watcher.snapshot.cars.length === 0);
  const rival = await connect(server.address);
  t.after(() => rival.leave());
  await page.getByRole("link", { name: "Drive" }).click();
  await says(page, "The room is full");
  await page.getByRole("link", { name: "Watch" }).click();
  await page.locator(".speed").waitFor();
  server.child.kill();
  await says(page, "the server has shut down");
});

test("a spectator follows people before bots, and a replay whoever marked it", async (t) => {
  const { address } = await serve(t, ["skidpad", "--bots", "1"]);
  const page = await open(t, address, { room: "main", role: "spectator" });
  const follows = (name) => page.locator(".gauges").getByText(name, { exact: true }).waitFor();
  const enter = async (name) => {
    const driver = await connect(address, { name });
    t.after(() => driver.leave());
    return driver;
  };
  await follows("Bot 1");
  await enter("Ada");
  await follows("Ada");
  const bob = await enter("Bob");
  await until("Bob has driven", () => bob.snapshot.tick > bob.welcome.tick + 30);
  const { run, tick } = await bob.mark();
  const isStored = (each) => each.run === run && each.ticks >= tick && each.marks.length > 0;
  await until("it is stored", async () => (await new Api(address).runs()).some(isStored));

  await page.goto(`http://${address}/#replay=${run}&tick=${tick}`);
  await follows("Bob");
  await page.keyboard.press("KeyF");
  await follows("Bot 1");
});

test("a refused token is said plainly, and a good one gets in", async (t) => {
  const secret = join(scratch(t), "secret");
  writeFileSync(secret, randomBytes(32).toString("hex"));
  const { address } = await serve(t, ["skidpad", "--secret-file", secret]);
  const page = await open(t, address, { room: "main", token: "not.a.token" });
  await says(page, "The token is refused");
  assert.ok(!page.url().includes("token"));
  await page.getByLabel("Token").fill(camber("token", "--secret-file", secret, "--sub", "ada"));
  await press(page, "Try again");
  await page.getByLabel("input lead").waitFor();
});

test("with a secret, the home page lists the rooms that its token may know of", async (t) => {
  const secret = join(scratch(t), "secret");
  writeFileSync(secret, randomBytes(32).toString("hex"));
  const { address } = await serve(t, ["skidpad", "--secret-file", secret]);
  const token = camber("token", "--secret-file", secret, "--sub", "a", "--room", "k7q", "--create");
  await new Api(address, token).createRoom({ scene: "skidpad" });
  const page = await open(t, address, { token: "not.a.token" });
  const room = (name) => page.locator("li b").getByText(name, { exact: true });
  await room("main").waitFor();
  assert.equal(await room("k7q").count(), 0);
  await page.getByLabel("Token").fill(token);
  await room("k7q").waitFor();
});

test("the page comes with a strict policy, and without the viewer says how to add it", async (t) => {
  const { address } = await serve(t);
  const policy = (await fetch(`http://${address}/`)).headers.get("Content-Security-Policy");
  assert.match(policy, /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.equal((await fetch(`http://${address}/viewer/absent.js`)).status, 404);
  const bare = await serve(t, [], join(ROOT, "build/web/camber-without-viewer"));
  assert.match(
    await (await fetch(`http://${bare.address}/`)).text(),
    /without the viewer.*make web/s,
  );
});

test("a game's button, Vars, effects and errors show, as text, and its Vars are tuned", async (t) => {
  const { address } = await serve(t);
  const source = `on("button.pressed", ({ entityId }) => {
    const car = entity(entityId);
    car.vars.ammo -= 1;
    command("car.effect", { entityId, name: "glow", seconds: 600 });
    car.vars.ammo = car.vars.motto;
  });`;
  const scene = {
    Car: { tags: ["player"], components: { CarDrive: {}, Vars: { ammo: 3, motto: MARKUP } } },
    Match: { components: { Game: { source, buttons: ["zap"] }, Vars: { round: 1 } } },
  };
  const create = { scene, seats: 1, vars: { Match: { round: 4 } } };
  const maker = await connect(address, { room: "duel", role: "spectator", create });
  t.after(() => maker.leave());
  const page = await open(t, address, { room: "duel" });
  const shows = (name, text) => page.locator(`dd[aria-label=${name}]`, { hasText: text }).waitFor();
  await page.getByLabel("Buttons").getByText("Ezap").waitFor();
  await shows("round", "4");
  await shows("motto", MARKUP);

  await page.keyboard.press("KeyE");
  await page.locator(".toasts .problem", { hasText: "script:5:" }).waitFor();
  await shows("ammo", "2");
  await page.getByLabel("Effects").getByText("glow").waitFor();

  await page.keyboard.press("KeyT");
  await page.getByLabel("Component").selectOption("Vars");
  const box = page.locator(".tuning .field", { hasText: "ammo" }).locator("[type=number]");
  assert.equal(await box.inputValue(), "2");
  await box.fill("9");
  await box.press("Enter");
  await shows("ammo", "9");
});

/** In the page: how many of the world's pixels are magenta, which nothing is unless it is painted. */
async function magentaPixels() {
  await new Promise(requestAnimationFrame); // it then runs just after the viewer has drawn
  const world = document.querySelector("canvas");
  const copy = new OffscreenCanvas(world.width, world.height).getContext("2d");
  copy.drawImage(world, 0, 0);
  const { data } = copy.getImageData(0, 0, world.width, world.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    if (Math.min(data[at], data[at + 2]) > 2 * data[at + 1] + 60) count++;
  return count;
}

test("a seat is drawn in the colour that is set on it, and not in another's", async (t) => {
  const { address } = await serve(t);
  const scene = {
    Car: { tags: ["player"], components: { MeshPrimitive: { width: 2, depth: 4 }, CarDrive: {} } },
  };
  const host = await connect(address, { room: "paint", create: { scene, seats: 2 } });
  const director = await connect(address, { room: "paint", role: "director" });
  t.after(() => [host, director].map((client) => client.leave()));
  await director.emit("entity.move", { entityId: "Car", x: 5000 });
  const page = await open(t, address, { room: "paint", role: "driver" });
  const paint = async (entityId, color) => {
    const tick = await director.emit("set", {
      entityId,
      component: "MeshPrimitive",
      props: { color },
    });
    await until("the page has it", async () => (await figure(page, "tick")) > tick + 60);
    return page.evaluate(magentaPixels);
  };
  await until("it drives", () => host.snapshot.cars.length === 2);
  assert.equal(await paint("Car", "#ff00ff"), 0);
  assert.ok((await paint("Car#2", "#ff00ff")) > 50);
  assert.equal(await paint("Car#2", "#00ff00"), 0);
});

test("a host starts a quick match, reads chat as text, restarts and meets the best ghost", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const scene = dash(30);
  const record = await connect(address, { name: MARKUP, create: { scene } });
  t.after(() => record.leave());
  record.drive({ throttle: 1 });
  await record.ready();
  await until("there is a record", () => record.results);

  await api.setQueue("q", { scene, seats: 2, start: "host", host: true });
  const page = await browse(t, `http://${address}/?match=q#name=Ada`);
  await press(page, "Start");
  const { room, run } = (await api.rooms()).find(({ match }) => match === "q");
  assert.equal(page.url(), `http://${address}/#room=${room}`);
  await page
    .getByLabel("ghost")
    .filter({ hasText: MARKUP })
    .filter({ hasText: /\+[1-9]/ })
    .waitFor();
  await api.say(room, MARKUP);
  await page.getByLabel("chat").getByText(MARKUP).waitFor();
  assert.equal(await page.locator(".chat img, .gap img").count(), 0);

  await page.keyboard.press("Backspace");
  await until("it restarts", async () => (await api.room(room)).run !== run);
  const mesh = page.waitForRequest(/track\.glb/);
  await api.next(room, { scene: "circuit" });
  await mesh;
  await page.getByLabel("ghost").waitFor({ state: "hidden" });
  await api.closeRoom(room);
  await says(page, "The room has been closed");
});
