/** The viewer: from a mark to its cause. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Api } from "camber-client";
import { browse } from "./browser.js";
import { camber, scratch, serve, serveReplay, until } from "./harness.js";
import {
  buttonOf,
  CAR,
  CLIPBOARD,
  copied,
  countPixels,
  downloaded,
  drives,
  enter,
  follows,
  MARKUP,
  open,
  placeOf,
  press,
  sees,
  standsAt,
  text,
} from "./viewer.js";

const list = (db, ...words) => JSON.parse(camber("replay", "list", db, "--json", ...words));
const lane = (page, name) => page.getByRole("group", { name, exact: true });
const reads = (page, name, value) =>
  lane(page, name).locator("output").getByText(value, { exact: true }).waitFor();

test("M marks at once, asks what was odd, and saves a whole report with its aftermath", async (t) => {
  const { address, db } = await serve(t, ["skidpad"]);
  const page = await open(t, address, { room: "main", name: "Ada" });
  await drives(page);
  await page.keyboard.press("KeyM");
  const heading = await page.getByRole("heading", { name: "is marked" }).textContent();
  const tick = Number(/\d+/.exec(heading));
  const stored = () => list(db)[0].marks.map((mark) => [mark.tick, mark.driver, mark.note]);
  assert.deepEqual(stored(), [[tick, "Ada", null]]);

  await page.keyboard.type(`wmt ${MARKUP}`);
  await page.route(/mark=1$/, (download) => download.abort(), { times: 1 });
  await page.keyboard.press("Enter");
  await sees(page, ".report .problem", "The server cannot be reached");
  const file = await downloaded(page, () => press(page, "Save the report"));
  const [report] = list(file);
  assert.deepEqual([report.state, report.to], ["finished", tick + 120]);
  assert.deepEqual(stored(), [[tick, "Ada", `wmt ${MARKUP}`]]);
  assert.equal(report.marks[0].note, `wmt ${MARKUP}`);
  assert.ok(JSON.parse(camber("replay", "verify", file, "--json"))[0].ok);
  assert.equal(await page.locator(".speed").textContent(), "0", "the note's W is no throttle");
  await page.getByLabel("What was odd?").waitFor({ state: "hidden" });

  await page.keyboard.press("KeyM");
  await page.getByRole("heading", { name: "is marked" }).waitFor();
  await page.keyboard.type("before the next run");
  await new Api(address).next("main");
  const [ended] = list(await downloaded(page, () => page.keyboard.press("Enter")));
  assert.deepEqual([ended.run, ended.marks.at(-1).note], [report.run, "before the next run"]);
});

/** Bob, in the second seat, crosses oil, steers with the handbrake on, and hits a barrier. */
async function recordCrash(t) {
  const { address, db } = await serve(t);
  const at = (x, z) => ({ width: 8, height: 2, depth: 2, position: [x, 1, z] });
  const scene = {
    Car: {
      tags: ["player"],
      components: { CarDrive: {}, MeshPrimitive: { width: 2, depth: 4, position: [-40, 0.5, 0] } },
    },
    Van: { tags: ["player"], components: { CarDrive: {}, Vars: { ammo: 3, motto: MARKUP } } },
    Match: { components: { Game: { buttons: ["horn"] } } },
    Slick: {
      components: {
        MeshPrimitive: at(0, 120),
        SurfacePatch: { surface: "oil", shape: "disc", radius: 12 },
      },
    },
    Barrier: {
      components: { MeshPrimitive: at(0, 140), Obstacle: { halfWidth: 8, halfDepth: 1 } },
    },
  };
  const ada = await enter(t, address, {
    room: "r",
    name: "Ada",
    stream: "plain",
    create: { scene, clock: "lockstep" },
  });
  const bob = await enter(t, address, { room: "r", name: "Bob", stream: "plain" });
  const step = (input, ticks) => Promise.all([ada.step({}, ticks), bob.step(input, ticks)]);
  await step({ throttle: 1 }, 290);
  await step({ throttle: 1, steer: -1, buttons: ["handbrake", "horn"] }, 2);
  await step({ throttle: 1, steer: -1, buttons: ["handbrake"] }, 8);
  await step({ throttle: 1 }, 60);
  await bob.mark(MARKUP);
  await step({}, 150);
  await ada.closeRoom();
  await until("it has ended", () => list(db, "--room", "r")[0].state === "finished");
  const file = join(scratch(t), "report.db");
  camber("replay", "export", db, "--run", bob.welcome.run, "--mark", "1", "-o", file);
  const events = camber("replay", "events", file)
    .split("\n")
    .map((line) => JSON.parse(line));
  const tickOf = (type) => events.find((event) => event.type === type).tick;
  return {
    file,
    run: bob.welcome.run,
    oil: tickOf("surfacePatch.entered"),
    crash: tickOf("car.contact"),
  };
}

test("a report is read", async (t) => {
  const { file, run, oil, crash } = await recordCrash(t);
  const { address } = await serveReplay(t, file);
  const page = await browse(t, `http://${address}/`, CLIPBOARD);
  const recorded = (tick) => JSON.parse(camber("replay", "show", file, "--at", `${tick}`)).cars[1];
  const seek = async (tick) => {
    await page.getByLabel("Timeline").fill(String(tick));
    await standsAt(page, tick);
  };

  await t.test(
    "it opens paused before the mark, on the reporter's car, with the note",
    async () => {
      await standsAt(page, 360 - 120);
      await follows(page, "Bob");
      await page.locator(".moment").getByText(MARKUP, { exact: true }).waitFor();
      assert.equal(await page.locator(".network").isVisible(), false);
    },
  );

  await t.test(
    "the plots have the car's inputs, buttons, surfaces, handling and Vars",
    async () => {
      await reads(page, "steer", "0");
      await reads(page, "surface", "road");
      await seek(295);
      await reads(page, "steer", "-1");
      await reads(page, "throttle", "1");
      await reads(page, "handbrake", "on");
      await reads(page, "horn", "–");
      await reads(page, "surface", "oil");
      await reads(page, "grip", "0.1");
      await reads(page, "ammo", "3");
      await reads(page, "motto", MARKUP);
      await reads(page, "late inputs", "0");
      const plot = await page.locator(".over").boundingBox();
      const band = await lane(page, "handbrake").locator(".bands i").boundingBox();
      const tap = await lane(page, "horn").locator(".bands i").boundingBox();
      assert.ok(tap.x === band.x && Math.abs(tap.y - band.y) >= band.height, "neither is hidden");
      assert.ok(Math.abs((band.x - plot.x) / plot.width - 291 / 481) < 0.002);
      await page.mouse.click(plot.x + plot.width / 2, band.y + 5);
      await until("it seeks", async () => Math.abs(placeOf(page).tick - 240) <= 1);
    },
  );

  await t.test("the clock has its label, and the plots say how many more are below", async () => {
    assert.match(await text(page, "Position"), /^Run time 0:0/);
    const lanes = page.locator(".lanes");
    await lanes.evaluate((list) => list.scrollTo(0, 0));
    const shown = Math.floor(((await lanes.boundingBox()).height + 2) / 20);
    await press(page, `↓ ${(await lanes.getByRole("group").count()) - shown} more`);
    assert.ok(await lanes.evaluate((list) => list.scrollTop > 0));
    await lanes.evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await page.locator(".more").waitFor({ state: "hidden" });
  });

  await t.test("a pin is wide, pauses, and follows its car; keys go from pin to pin", async () => {
    await page.keyboard.press("KeyF");
    await follows(page, "Ada");
    await reads(page, "throttle", "0");
    await press(page, "Play");
    const pin = page.locator(".pins [data-kind=contact]").first();
    assert.ok((await pin.boundingBox()).width >= 16);
    await pin.click();
    await standsAt(page, crash);
    await follows(page, "Bob");
    await page.keyboard.press("BracketLeft");
    await standsAt(page, oil);
    await page.keyboard.press("Shift+BracketRight");
    await standsAt(page, 360);
  });

  await t.test("after a seek the log has what came before, and nothing twice", async () => {
    const logged = () => page.locator(".log li b").allTextContents();
    await seek(10);
    await until("it is empty", async () => (await logged()).length === 0);
    for (const _ of [1, 2]) await page.locator(".pins [data-kind=contact]").first().click();
    await press(page, "One tick on");
    await standsAt(page, crash + 1);
    const all = camber("replay", "events", file, "--to", `${crash + 1}`).split("\n");
    const types = all.map((line) => JSON.parse(line).type).reverse();
    await until("it is whole", async () => (await logged()).length >= types.length);
    assert.deepEqual(await logged(), types);
    assert.ok(types.includes("button.pressed"));
  });

  await t.test("a click on an entity shows its exact state", async () => {
    await seek(oil);
    const field = (name) =>
      page.locator(".groups dl > div", { has: page.getByText(name, { exact: true }) });
    await countPixels(page, "101"); // so that this tick has been drawn
    await page.mouse.click(500, 250);
    await until(
      "the car is picked",
      async () => (await page.getByLabel("Inspected").inputValue()) === "Van",
    );
    await field("z")
      .getByTitle(String(recorded(oil).z), { exact: true })
      .waitFor();
    await field("motto").getByText(MARKUP).waitFor();
    const inView = await page.locator(".groups").evaluate((list) => {
      const isAbove = (row) =>
        row.getBoundingClientRect().bottom <= list.getBoundingClientRect().bottom;
      return [...list.querySelectorAll("[open] dd")].filter(isAbove).length;
    });
    assert.ok(inView >= 8, `${inView} fields are in view`);
    await page.mouse.click(420, 140);
    await page.getByText("SurfacePatch", { exact: true }).click();
    await field("radius").getByText("12").waitFor();
    await page.keyboard.press("KeyI");
  });

  await t.test("boxes, footprints and rays are drawn when they are asked for", async () => {
    const [magenta, cyan, yellow] = ["101", "011", "110"];
    const before = await countPixels(page, yellow);
    assert.deepEqual([await countPixels(page, magenta), await countPixels(page, cyan)], [0, 0]);
    await page.keyboard.press("KeyO");
    for (const colour of [magenta, cyan])
      await until("it is outlined", async () => (await countPixels(page, colour)) > 20);
    await page.keyboard.press("KeyV");
    await until("it has rays", async () => (await countPixels(page, yellow)) > before + 100);
  });

  await t.test("the address keeps up with the tick and the car, and opens there", async () => {
    await page.keyboard.press("KeyF");
    await follows(page, "Ada");
    await seek(123);
    const place = { replay: run, tick: "123", car: "Car", mark: "1" };
    const link = await copied(page);
    assert.equal(link, `http://${address}/#${new URLSearchParams(place)}`);
    await until("it keeps up", () => page.url() === link);
    await page.reload();
    await standsAt(page, 123);
    await follows(page, "Ada");
  });

  await t.test(
    "a take-over is one however it is clicked, outlives a reload, and names its parent",
    async () => {
      await buttonOf(page, "Take over here").dblclick();
      await drives(page);
      await until("it has a room", () => placeOf(page).room);
      const { room } = placeOf(page);
      assert.equal(await page.locator(".problem:visible, .timeline").count(), 0);
      await page.reload();
      await drives(page);
      assert.deepEqual([placeOf(page).room, await text(page, "hash mismatches")], [room, "0"]);
      const { players } = await new Api(address).roster(room);
      assert.deepEqual(
        players.map(({ car, bot }) => [car, bot]),
        [
          ["Car", false],
          ["Van", true],
        ],
      );

      await page.getByAltText("All rooms").click();
      const row = page.locator(".runs li", { hasText: `Branched from ${run} at tick 123` });
      await row.getByRole("link", { name: "Replay" }).click();
      await page.locator("header").getByRole("link", { name: run }).click();
      await standsAt(page, 123);
    },
  );
});

test("a desync shows its diff, a script's error its line, and the plots the driver's network", async (t) => {
  const { address, db } = await serve(t);
  const source = `// ${MARKUP}\non("button.pressed", ({ entityId }) => {\n  entity(entityId).vars.ammo = "none";\n});`;
  const car = { ...CAR, components: { CarDrive: {}, Vars: { ammo: 3 } } };
  const scene = { Car: car, Match: { components: { Game: { source, buttons: ["zap"] } } } };
  const driver = await enter(t, address, { name: "Ada", create: { scene } });
  driver.drive({ buttons: ["zap"] });
  await new Promise((resolve) => driver.on("game.error", resolve));
  driver.request({ type: "input", tick: 1 }).catch(() => {}); // it has no reply
  await until("the input was late", () => driver.stats.lateInputs);
  const late = driver.snapshot.tick;
  // The server pings once a second, and records each echo with its next ping.
  await until("a round trip is recorded", () => driver.snapshot.tick > late + 150);
  const { run, tick: marked } = await driver.mark();

  const [other, state] = ["other.json", "other.state"].map((name) => join(scratch(t), name));
  writeFileSync(
    other,
    JSON.stringify({
      tick: 1,
      command: "set",
      entityId: "Car",
      component: "Vars",
      props: { ammo: 7 },
    }),
  );
  const sceneFile = join(scratch(t), "scene.json");
  writeFileSync(sceneFile, JSON.stringify(scene));
  const differs = late + 100; // so that its pin comes well after the error's
  camber("run", sceneFile, "--script", other, "--ticks", `${differs}`, "--db", `${state}.db`);
  camber("replay", "show", `${state}.db`, "--at", `${differs}`, "--save", state);
  driver.request({ type: "desync", tick: differs, state: readFileSync(state) }).catch(() => {});
  await driver.mark();

  const page = await open(t, address, { replay: run, mark: 3 });
  await sees(page, "[aria-label=Differences] tr", /^Car Vars\.ammo37$/);
  await page.locator(".pins [data-kind=mark]").first().click();
  await sees(page, ".source .failed", /^3 {2}entity\(entityId\)\.vars\.ammo = "none";$/);
  await sees(page, ".source tr", MARKUP);

  const trace = camber("replay", "trace", db, "--run", run, "--network", "--to", `${marked}`);
  const links = trace.split("\n").map((line) => JSON.parse(line).network[0]);
  for (const [key, name] of [
    ["lateInputs", "late inputs"],
    ["roundTripMs", "round trip (ms)"],
  ]) {
    const tick = links.findIndex((link) => link?.[key]);
    assert.ok(tick >= 0, `no ${key} is recorded up to tick ${marked}`);
    await page.getByLabel("Timeline").fill(String(tick));
    await standsAt(page, tick);
    await reads(page, name, String(links[tick][key]));
  }
  const to = Number(await page.getByLabel("Timeline").getAttribute("max"));
  const { numbers } = await new Api(address).telemetry(run, { car: "Car", from: 0, to });
  const slowest = Math.max(...numbers.find(({ name }) => name === "roundTripMs").high);
  const fill = lane(page, "round trip (ms)").locator(".fill");
  const height = await fill.evaluate((path) => path.getBBox().height);
  assert.ok(
    Math.abs(height - Math.min(slowest / 200, 1)) < 0.002,
    `${slowest} ms is ${height} high`,
  );
});
