/** The viewer: lobbies, races, matches and time trials. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Api } from "camber-client";
import { browse } from "./browser.js";
import { dash, serve, until } from "./harness.js";
import {
  buttonOf,
  CLIPBOARD,
  copied,
  drives,
  enter,
  MARKUP,
  open,
  placeOf,
  press,
  says,
  sees,
  text,
} from "./viewer.js";

test("two browsers meet in a lobby and race, one by gamepad", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const scene = { ...dash(60), Van: { tags: ["class"], components: { CarDrive: {} } } };
  await api.createRoom({ room: "heat", scene, seats: 4, bots: 1, lobbySeconds: 300 });
  const ada = await open(t, address, { room: "heat", name: "Ada" }, CLIPBOARD);
  const players = (page) => page.getByLabel("Players").locator("li").allTextContents();
  const lists = (page, ...rows) =>
    until(rows.join(), async () => (await players(page)).join() === rows.join());
  let eve;
  let idle;

  await t.test(
    "the lobby has a timer that runs, and a link with which a spectator takes a seat",
    async () => {
      await sees(ada, "[aria-label='Start time']", /^Starts in 4:\d\d$/);
      await lists(ada, "Adanot ready", "Bot 1botready");
      const link = await copied(ada);
      assert.equal(link, `http://${address}/#room=heat`);
      eve = await browse(t, `${link}&role=spectator`);
      await eve.getByRole("link", { name: "Take a seat" }).click();
      await lists(ada, "Adanot ready", "Car#2not ready", "Bot 1botready");
    },
  );

  await t.test("a driver gives a name and a class, chats, and is ready or not", async () => {
    await eve.getByLabel("Your name").fill(MARKUP);
    await eve.keyboard.press("Enter");
    await press(eve, "Van");
    await buttonOf(eve, "Ready").dblclick();
    await lists(ada, "Adanot ready", `${MARKUP}Vanready`, "Bot 1botready");
    await press(eve, "Not ready");
    await eve.keyboard.press("KeyY");
    await eve.keyboard.type(`wait ${MARKUP}\n`);
    await sees(ada, "[aria-label=chat] p", `${MARKUP} wait ${MARKUP}`);
    await lists(ada, "Adanot ready", `${MARKUP}Vannot ready`, "Bot 1botready");
    await ada.locator(".tags").getByText(MARKUP, { exact: true }).waitFor();
    await ada.locator("canvas[data-track]").waitFor();
  });

  await t.test("a reload in mid-race puts the driver back in the car", async () => {
    await api.emit("heat", "set", {
      entityId: "Strip",
      component: "Race",
      props: { graceSeconds: 500 },
    });
    idle = await enter(t, address, { room: "heat", name: "Idle" });
    await idle.ready();
    for (const page of [ada, eve]) await page.keyboard.press("Enter");
    await until("it is on", async () => (await api.room("heat")).phase === "running");
    await eve.reload();
    await drives(eve);
    const changes = await api.runDrivers((await api.room("heat")).run);
    const own = changes.filter(({ car }) => car === "Car#2").map(({ change }) => change);
    assert.deepEqual([own.includes("left"), own.at(-1)], [false, "resumed"]);
  });

  await t.test("the clock shows the time left, and the results who did not finish", async () => {
    await ada.keyboard.down("ArrowUp");
    await eve.evaluate(() => {
      navigator.getGamepads = () => [null, { axes: [0.05], buttons: { 7: { value: 0.6 } } }];
    });
    for (const page of [ada, eve]) await sees(page, ".banner", /^Finished P[123]$/);
    assert.match(await text(ada, "Time left"), /^[78]:\d\d$/);
    assert.match(await text(ada, "Race time"), /^0:\d\d\.\d$/);
    assert.ok(await ada.getByText("Best lap").isHidden());
    await until(
      "the server agrees",
      () => idle.snapshot.race.standings.filter(({ finished }) => finished).length === 3,
    );
    await api.emit("heat", "set", {
      entityId: "Strip",
      component: "Race",
      props: { graceSeconds: 0.1 },
    });
    for (const page of [ada, eve]) {
      await sees(page, "[aria-label=Results] tr:last-child", "4IdleDid not finish");
      await sees(page, "[aria-label=Results] tr", /Eve<\/b>0:\d\d\.\d\d$/);
      await buttonOf(page, "Race again").waitFor();
      assert.equal(await page.locator("img[src=x]").count(), 0);
      assert.equal(await text(page, "hash mismatches"), "0");
    }
  });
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
  const api = new Api(address);
  await api.createRoom({ room: "duel", scene, seats: 2, bots: 1, lobbySeconds: 300 });
  const page = await open(t, address, { room: "duel" });
  await press(page, "Ready");
  await page.getByRole("heading", { name: "Eliminated P2" }).waitFor();
  assert.ok(await page.getByLabel("Lap", { exact: true }).isHidden());

  // The page predicts, so it shows the start before the server has come to it.
  await until("it is on", async () => (await api.room("duel")).phase === "running");
  await api.emit("duel", "game.finish", { ranking: [["Car", 12.5]] });
  await page.getByRole("heading", { name: "Match over: P1" }).waitFor();
  await page.getByLabel("Results").getByText("12.5").waitFor();
});

test("a time trial has the board, the best ghost and a restart, in a room of quick match", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const scene = dash(30);
  const record = await enter(t, address, { name: MARKUP, create: { scene } });
  record.drive({ throttle: 1 });
  await record.ready();
  const [{ seconds }] = (await until("there is a record", () => record.results)).results;

  await api.setQueue("q", { scene, seats: 2, start: "host", host: true });
  const page = await browse(t, `http://${address}/?match=q#name=Ada`);
  await sees(page, "[aria-label='Best times'] tr", `1${MARKUP}0:0${seconds.toFixed(2)}`);
  await press(page, "Start");
  const { room, run } = (await api.rooms()).find(({ match }) => match === "q");
  assert.deepEqual(placeOf(page), { room });
  await page
    .getByLabel("ghost")
    .filter({ hasText: MARKUP })
    .filter({ hasText: /\+[1-9]/ })
    .waitFor();

  await page.keyboard.press("Backspace");
  await until("it restarts", async () => (await api.room(room)).run !== run);
  await press(page, "Start");
  await page.keyboard.down("KeyW");
  await sees(page, "[aria-label='Best times'] .own", "Ada");

  const mesh = page.waitForRequest(/track\.glb/);
  await api.next(room, { scene: "circuit" });
  await mesh;
  await page.getByLabel("ghost").waitFor({ state: "hidden" });
  await api.closeRoom(room);
  await says(page, "The room has been closed");
});
