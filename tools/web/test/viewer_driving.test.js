/** The viewer: driving, and what it draws of the world. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Api } from "camber-client";
import { camber, dash, serve, until } from "./harness.js";
import {
  countPixels,
  drives,
  enter,
  figure,
  follows,
  MARKUP,
  open,
  placeOf,
  press,
  sees,
  standsAt,
  text,
  tool,
} from "./viewer.js";

test("a driver crosses oil by keyboard with no hash mismatch, and scrubs the replay", async (t) => {
  const { address, db } = await serve(t, ["skidpad"]);
  const page = await open(t, address, { room: "main" });
  await drives(page);
  await page.keyboard.press("KeyL");
  await page.keyboard.down("KeyW");
  await sees(page, ".log li", /surfacePatch\.entered.*oil/);
  await page.keyboard.down("ArrowRight");
  const turning = await figure(page, "tick");
  await until("it has turned", async () => (await figure(page, "tick")) > turning + 240);
  assert.equal(await text(page, "stream"), "mirror");
  assert.equal(await text(page, "hash mismatches"), "0");

  await until("it is stored", async () => (await new Api(address).runs())[0].to > turning + 150);
  await page.getByAltText("All rooms").click();
  await page.getByRole("link", { name: "Replay" }).click();
  const recorded = (tick) => JSON.parse(camber("replay", "show", db, "--at", `${tick}`)).cars[0];
  assert.ok(recorded(turning + 150).x > 1, "the right arrow steers to the right");
  const shows = async (tick) => {
    await standsAt(page, tick);
    await sees(
      page,
      ".speed",
      new RegExp(`^${(Math.abs(recorded(tick).speed) * 3.6).toFixed(0)}$`),
    );
  };
  await press(page, "One tick on"); // It pauses, and unlike Pause is still there at the end.
  for (const tick of [turning + 100, turning - 40]) {
    await page.getByLabel("Timeline").fill(String(tick));
    await shows(tick);
  }
  await page.keyboard.press("Period");
  await shows(turning - 39);
  await page.locator(".pins [data-kind=patch]").first().dispatchEvent("click");
  await sees(page, ".surface", "oil");
  const entered = await figure(page, "tick");
  await page.getByLabel("Speed", { exact: true }).selectOption("0.25×");
  await page.keyboard.press("Space");
  await until("it plays on", async () => (await figure(page, "tick")) > entered + 2);
});

test("the keys are the scene's own, stay until the race is on, and come back on H", async (t) => {
  const { address } = await serve(t, ["classic"]);
  const api = new Api(address);
  const page = await open(t, address, { room: "main" });
  const lists = (...keys) =>
    until(
      keys.join(),
      async () => (await page.locator(".hint li").allTextContents()).join() === keys.join(),
    );
  await lists("A D ← →steer", "Rrescue");
  await page.locator(".hint").waitFor({ state: "hidden" });
  await page.keyboard.press("KeyH");
  await page.locator(".hint").waitFor();

  const pedals = ["W ↑accelerate", "S ↓brake, then reverse", "A D ← →steer"];
  await api.createRoom({ room: "old", scene: "skidpad", rules: 1 });
  await page.goto(`http://${address}/#room=old`);
  await lists(...pedals, "Spacebrake");

  const scene = { ...dash(900), Match: { components: { Game: { buttons: ["horn"] } } } };
  await api.createRoom({ room: "race", scene, lobbySeconds: 300 });
  await page.setViewportSize({ width: 800, height: 500 });
  await page.goto(`http://${address}/#room=race`);
  await lists(...pedals, "Spacehandbrake", "Rrescue", "Ehorn", "Enterready");
  const joined = await figure(page, "tick");
  await until("they would have gone", async () => (await figure(page, "tick")) > joined + 400);
  const [keys, lobby] = await Promise.all(
    [".hint", ".lobby"].map((panel) => page.locator(panel).boundingBox()),
  );
  assert.ok(keys.y >= lobby.y + lobby.height, "in a small window, both show");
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
  const logs = (words) => sees(page, ".log li", words);
  await tool(page, "Events").click();
  await press(page, "Van");
  await page.getByRole("button", { name: "Van", pressed: true }).waitFor();
  await logs(/seat\.taken.*Van/);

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
  assert.equal(await text(page, "hash mismatches"), "0");
});

test("a spectator follows people before bots, and the address names the car", async (t) => {
  const { address } = await serve(t, ["skidpad", "--bots", "1"]);
  const page = await open(t, address, { room: "main", role: "spectator" });
  await follows(page, "Bot 1");
  await enter(t, address, { name: "Ada" });
  await follows(page, "Ada");
  const bob = await enter(t, address, { name: "Bob" });
  await until("he is there", async () => (await figure(page, "tick")) > bob.welcome.tick);
  await page.keyboard.press("KeyF");
  await until("it is named", () => placeOf(page).car === bob.welcome.car);
  await page.reload();
  await follows(page, "Bob");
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
  await enter(t, address, { room: "duel", role: "spectator", create });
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

test("a seat is drawn in the colour that is set on it, and not in another's", async (t) => {
  const { address } = await serve(t);
  const scene = {
    Car: { tags: ["player"], components: { MeshPrimitive: { width: 2, depth: 4 }, CarDrive: {} } },
  };
  const host = await enter(t, address, { room: "paint", create: { scene, seats: 2 } });
  const director = await enter(t, address, { room: "paint", role: "director" });
  await director.emit("entity.move", { entityId: "Car", x: 5000 });
  const page = await open(t, address, { room: "paint", role: "driver" });
  const paint = async (entityId, color) => {
    const tick = await director.emit("set", {
      entityId,
      component: "MeshPrimitive",
      props: { color },
    });
    await until("the page has it", async () => (await figure(page, "tick")) > tick + 60);
    return countPixels(page, "101");
  };
  await until("it drives", () => host.snapshot.cars.length === 2);
  assert.equal(await paint("Car", "#ff00ff"), 0);
  assert.ok((await paint("Car#2", "#ff00ff")) > 50);
  assert.equal(await paint("Car#2", "#00ff00"), 0);
});

test("the chase camera rises to see a car that has its back to a wall", async (t) => {
  const { address } = await serve(t);
  const points = [-100, 0, 100].map((z) => ({ x: 0, z, width: 20 }));
  const section = [
    { across: -10 },
    { across: 10, wall: true },
    { across: 10, height: 3, wall: true },
    { across: 10.5, height: 3, wall: true },
    { across: 10.5 },
  ];
  const MeshPrimitive = { width: 2, height: 1, depth: 4, color: "#ff00ff" };
  const scene = {
    Car: { tags: ["player"], components: { CarDrive: {}, MeshPrimitive } },
    Strip: { components: { Track: { points }, TrackSurface: { section } } },
  };
  const driver = await enter(t, address, { room: "wall", create: { scene } });
  await new Api(address).emit("wall", "entity.move", { entityId: "Car", x: -7, z: 0, yaw: 1.57 });
  await until("it is there", () => driver.snapshot.cars[0].x < -6.9);
  const page = await open(t, address, { room: "wall", role: "spectator" });
  await page.locator("canvas[data-track=loaded]").waitFor();
  await until("the car is seen", async () => (await countPixels(page, "101")) > 100);
});
