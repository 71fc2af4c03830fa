/** The viewer: finding a recorded run, and what it says of the run as a whole. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Api } from "camber-client";
import { camber, dash, scratch, serve, until } from "./harness.js";
import {
  alter,
  buttonOf,
  enter,
  follows,
  MARKUP,
  open,
  press,
  says,
  sees,
  serveGuarded,
  standsAt,
  tool,
} from "./viewer.js";

const record = (db, ...words) => JSON.parse(camber("run", ...words, "--db", db, "--json")).run;

test("runs are listed in pages and by search, with their results at any tick and their damage", async (t) => {
  const [db, scene] = ["runs.db", "dash.json"].map((name) => join(scratch(t), name));
  writeFileSync(scene, JSON.stringify(dash(20)));
  const race = record(db, scene, "--bots", "14", "--ticks", "900");
  const damaged = record(db, "skidpad", "--bots", "1", "--ticks", "7200");
  const script = join(scratch(t), "late.jsonl");
  writeFileSync(script, JSON.stringify({ tick: 216_500, command: "game.emit", name: "late" }));
  const long = record(db, "skidpad", "--script", script, "--ticks", "217000");
  const later = Array.from({ length: 39 }, () => record(db, "classic", "--ticks", "1"));
  alter(
    db,
    `UPDATE chunks SET checksum = 0 WHERE run = 2 AND from_tick = 600;
    UPDATE runs SET room = 'grand-final' WHERE key = 1;
    UPDATE results SET driver = '${MARKUP}' WHERE run = 1 AND position = 1`,
  );
  const { address } = await serve(t, ["skidpad"], undefined, { db });
  const page = await open(t, address);
  const rows = page.locator(".runs li");

  const seen = [];
  for (const last of [later[20], later[0], race]) {
    if (seen.length > 0) await press(page, "Older");
    await sees(page, ".runs li:last-child", last);
    seen.push(...(await rows.locator("small:first-of-type").allTextContents()));
  }
  const ids = seen.map((line) => line.split(" ")[0]);
  assert.deepEqual(ids.slice(1), [race, damaged, long, ...later].reverse());
  assert.ok(await buttonOf(page, "Older").isDisabled());
  await press(page, "Newer");
  await sees(page, ".runs li:last-child", later[0]);

  await page.getByLabel("Search the runs").fill("dash  GRAND");
  await sees(page, ".runs li:only-child", `won by ${MARKUP}`);
  await sees(page, ".runs li:only-child", "grand-final");
  await page.getByRole("link", { name: "Replay" }).click();
  await page.getByLabel("Timeline").waitFor();
  await page.goBack();
  await sees(page, ".runs li:only-child", "grand-final");
  assert.equal(await page.getByLabel("Search the runs").inputValue(), "dash  GRAND");
  await page.goto(`http://${address}/#replay=${race}&tick=3`);
  await standsAt(page, 3);
  await tool(page, "Results").click();
  await sees(page, "[aria-label=Results] tr:nth-child(2)", MARKUP);
  assert.equal(await page.locator("[aria-label=Results] tr:has(td)").count(), 14);

  await page.goto(`http://${address}/#replay=${long}&tick=216100`);
  await page.getByTitle("game.emit · late (tick 216500)").waitFor();

  // The hour's telemetry is never answered here, so only the page can end the wait for it.
  const isAnHour = ({ searchParams: query }) => query.get("to") - query.get("from") === 216000;
  const hours = [];
  await page.route(isAnHour, (route) => hours.push(route.request()));
  const span = page.getByLabel("Plotted span");
  for (const leave of [
    () => span.selectOption("4 s"),
    () => page.getByAltText("All rooms").click(),
  ]) {
    await span.selectOption("1 h");
    const read = await until("an hour is asked for", () => hours.pop());
    await leave();
    await until("the read is given up", () => read.failure());
  }

  await page.goto(`http://${address}/#replay=${damaged}&tick=700`);
  await says(page, "ticks 601 to 3599 cannot be played");
  await standsAt(page, 3600);
  const shade = await page.locator(".losses .damaged").boundingBox();
  const track = await page.locator(".track").boundingBox();
  const ticks = [shade.x, shade.x + shade.width].map((x) => ((x - track.x) / track.width) * 7200);
  assert.deepEqual(
    ticks.map((tick) => Math.round(tick / 20) * 20),
    [600, 3600],
  );
});

test("a player with an ordinary token finds their own run, and it opens where they joined", async (t) => {
  const { address, mint } = await serveGuarded(t, "skidpad", "--bots", "1");
  const [ada, bob] = ["ada", "bob"].map((sub) => mint("--sub", sub, "--room", "main"));
  const backend = new Api(address, mint("--sub", "b", "--room", "*", "--create", "--runs"));
  const stranger = (await backend.createRoom({ scene: "circuit" })).run;
  const early = await enter(t, address, { token: bob, name: "Bob" });
  await until("time has passed", () => early.snapshot.tick > 150);
  await early.mark("Bob's own words");
  const late = await enter(t, address, { token: ada, name: "Ada" });
  const { tick } = late.welcome;
  await until("it is stored", async () => (await backend.runs({ room: "main" }))[0].to > tick);

  const page = await open(t, address, { token: ada });
  await sees(page, ".runs li:only-child", late.welcome.run);
  await page.getByRole("link", { name: "Replay" }).click();
  await standsAt(page, tick);
  await follows(page, "Ada");
  assert.ok(!(await page.content()).includes("own words"));
  await page.goto(`http://${address}/#replay=${stranger}`);
  await says(page, "That run is not yours");
});

test("one who takes a name is listed once, and has a pin that says so", async (t) => {
  const { address } = await serve(t, ["skidpad", "--seats", "2"]);
  const api = new Api(address);
  const ada = await enter(t, address, { name: "Ada" });
  const pass = async (ticks) => {
    const end = ada.snapshot.tick + ticks;
    await until("time has passed", () => ada.snapshot.tick > end);
  };
  const cy = await enter(t, address, { name: "Cy" });
  cy.leave();
  await until("the seat is free", () => ada.snapshot.cars.length === 1);
  const bo = await enter(t, address, {});
  await pass(20);
  await bo.rename("Bo");
  await pass(5);
  const { run } = await ada.mark();
  assert.deepEqual((await api.runs({ run }))[0].drivers, ["Ada", "Cy", "Bo"]);
  const page = await open(t, address, { replay: run });
  await page.getByTitle(`Driver renamed · ${bo.welcome.car} is now Bo`).waitFor();
});
