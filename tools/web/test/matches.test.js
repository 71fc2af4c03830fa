/** Queues, orders, the feed and ghosts, over HTTP and the wire, against a real server. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Api, connect, Ghost } from "camber-client";
import { CAMBER, camber, dash, proxy, scratch, serve, until } from "./harness.js";

const CAR = { tags: ["player"], components: { CarDrive: {} } };
const game = (Game, more) => ({ components: { Game, ...more } });

async function joined(t, address, options) {
  const client = await connect(address, options);
  t.after(() => client.leave());
  const heard = { presses: [], errors: [], said: [] };
  client.on("button.pressed", ({ entityId, button }) => {
    if (entityId === client.welcome.car) heard.presses.push(button);
  });
  client.on("error", ({ message }) => heard.errors.push(message));
  client.on("said", (said) => heard.said.push(said));
  client.on("state", ({ cause }) => Object.assign(heard, { code: cause?.code }));
  return Object.assign(client, heard, { heard });
}

async function passes(client, count) {
  const end = client.stats.snapshots + count;
  await until("snapshots come", () => client.stats.snapshots >= end);
}

async function resume(way, ...clients) {
  way.cut();
  await until("they are back", () => clients.every(({ stats }) => stats.resumes === 1));
  await passes(clients[0], 15);
}

async function race(client) {
  client.drive({ throttle: 1 });
  await client.ready();
  return until("the race is over", () => client.results);
}

test("a backend runs queues, rooms and bars over HTTP, and a director on the wire", async (t) => {
  const secret = join(scratch(t), "secret");
  writeFileSync(secret, randomBytes(32).toString("hex"));
  const mint = (claims) => camber("token", "--secret-file", secret, ...claims.split(" "));
  const { address } = await serve(t, ["--secret-file", secret]);
  const token = mint("--sub backend --room * --role director --create --runs");
  const api = new Api(address, async () => token);
  const template = { seats: 3, start: "host", host: true };
  await api.setQueue("q", { ...template, scene: dash(900) });
  const enter = (sub) =>
    joined(t, address, { match: "q", token: mint(`--sub ${sub} --name ${sub} --match q`) });
  const [ada, bo, cy] = [await enter("ada"), await enter("bo"), await enter("cy")];
  const { room } = ada.welcome;
  assert.deepEqual(
    (await api.queues()).map(({ match, create }) => [match, create]),
    [["q", template]],
  );
  assert.equal((await api.room(room)).match, "q");
  assert.deepEqual(await api.removeQueue("q"), []);

  const director = await joined(t, address, { room, role: "director", token });
  await api.say(room, "welcome");
  await ada.say("gg", { kind: "emote", to: bo.welcome.car });
  await until("both are heard", () => bo.said.length === 2);
  assert.deepEqual(bo.said.map(({ name, text }) => [name, text]).at(-1), ["ada", "gg"]);
  assert.equal((await api.configure(room, { chat: "off" })).terms.chat, "off");
  await assert.rejects(ada.say("hello"), { code: "forbidden" });
  assert.equal((await director.configure({ minDrivers: 2 })).terms.minDrivers, 2);
  const { players } = await api.next(room, { grid: ["cy", "bo", "ada"] });
  assert.deepEqual(
    players.map(({ name }) => name),
    ["cy", "bo", "ada"],
  );
  assert.ok((await api.emit(room, "entity.move", { entityId: "Car", x: 1 })) > 0);

  await assert.rejects(bo.start(), { code: "forbidden" });
  await ada.start();
  await until("it runs", async () => (await api.roster(room)).phase === "running");
  await api.kick(room, { account: "cy" }, 0);
  assert.deepEqual(
    (await api.bar("bo", 60)).map(({ account }) => account),
    ["bo"],
  );
  assert.equal((await director.bar("x/y z")).length, 2);
  assert.equal((await api.bar("x/y z")).length, 2);
  await api.unbar("x/y z");
  assert.deepEqual([(await api.bars()).length, (await director.bars()).length], [1, 1]);
  await assert.rejects(api.unbar(".."), { code: "invalid" });
  await until("both are out", () => bo.heard.code === "kicked" && cy.heard.code === "kicked");
  assert.equal((await director.roster()).spectators[0].account, "backend");
  await director.closeRoom();
  await until("it is closed", () => ada.state === "closed" && ada.heard.code === "closed");

  await api.createRoom({ room: "r", scene: dash(900), bots: 1, seats: 2 });
  const watcher = await joined(t, address, { room: "r", role: "spectator", token });
  await api.kick("r", { client: (await api.roster("r")).spectators[0].client }, 0);
  await until("it is out", () => watcher.heard.code === "kicked");
  await api.start("r");
  await api.closeRoom("r");
  await assert.rejects(api.roster("r"), { code: "not_found" });
});

test("a follower of the feed gets each match once, through a kill of the server", async (t) => {
  const first = await serve(t);
  const api = new Api(first.address);
  const play = async (label) =>
    race(await joined(t, first.address, { create: { scene: dash(), label } }));
  const stop = new AbortController();
  t.after(() => stop.abort());
  const [matches, troubles] = [[], []];
  const following = (async () => {
    const options = { signal: stop.signal, onTrouble: (cause) => troubles.push(cause) };
    for await (const match of api.follow("0", options)) matches.push(match);
  })();
  await play("one");
  await until("it has the first", () => matches.length);
  first.child.kill("SIGKILL");
  await once(first.child, "exit");
  await until("it misses the server", () => troubles.length);
  await serve(t, [], undefined, first);
  await play("two");
  await until("it has the second", () => matches.length > 1);
  stop.abort();
  await following;
  assert.deepEqual(
    matches.map(({ label }) => label),
    ["one", "two"],
  );
  assert.deepEqual((await api.follow(matches[0].cursor).next()).value, matches[1]);
  await assert.rejects(api.follow("nonsense").next(), { code: "invalid" });
});

test("a driver alone restarts, and is level with the ghost of the same drive", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const ada = await joined(t, address, {
    name: "Ada",
    create: { scene: dash(15), label: "trial" },
  });
  const { run, results } = await race(ada);
  const { me, board } = await ada.leaderboard({ by: "race" });
  assert.deepEqual([me.rank, me.seconds, board], [1, results[0].seconds, ada.welcome.board]);
  assert.deepEqual((await api.leaderboard({ board, by: "race" })).entries, [me]);
  assert.deepEqual((await ada.feed()).matches, (await api.feed()).matches);
  assert.deepEqual(
    (await ada.runs({ label: "trial" })).map((each) => each.run),
    [run],
  );
  const ghost = await ada.ghost(me.entry);
  assert.deepEqual((await Ghost.from(await api.ghost(me.entry))).at(0.77), ghost.at(0.77));
  await assert.rejects(Ghost.from({ ...ghost.data, yCm: [] }), /ghost\.yCm/);

  // In lockstep no input is late, so this is the drive that a held throttle gave above.
  const twin = await joined(t, address, { create: { scene: dash(15), clock: "lockstep" } });
  let seen;
  do seen = await twin.step({ throttle: 1 });
  while (seen.race.standings[0].distance < 8);
  const [car] = seen.cars;
  const pose = ghost.beside({ ...seen, car, origin: car });
  const lost = me.seconds - (await finishTime(twin)); // by a late throttle, on a busy machine
  assert.ok(Math.abs(pose.gapSeconds + lost) < 0.03, `${pose.gapSeconds} ${lost}`);
  assert.ok(
    Math.abs(ghost.at(seen.race.seconds + lost).z - car.z) < 0.3 && Math.abs(pose.x) < 0.01,
  );

  await ada.restart();
  await until(
    "it races again",
    () => ada.welcome.run !== run && ada.snapshot.race.phase === "running",
  );
});

test("a lap's ghost lies on the car that set it, in a playback of that lap", async (t) => {
  const { address } = await serve(t);
  const points = Array.from({ length: 12 }, (_, i) => (i * Math.PI) / 6).map((angle) => ({
    x: 9 * Math.cos(angle),
    z: 9 * Math.sin(angle),
    width: 9,
  }));
  const parts = { Track: { closed: true, points }, Race: { laps: 3, countdownSeconds: 0.1 } };
  const api = new Api(address);
  const { board } = await api.createRoom({
    room: "r",
    scene: { Car: CAR, Ring: { components: parts } },
    rematch: false,
  });
  const bot = spawn(
    CAMBER,
    ["bot", "--connect", address, "--room", "r", "--stream", "mirror", "--seconds", "600"],
    { stdio: "ignore" },
  );
  t.after(() => bot.kill());
  const best = await until(
    "it has a time",
    async () => (await api.leaderboard({ board })).entries[0],
  );
  const watcher = await joined(t, address, { role: "spectator", create: { replay: best.run } });
  const ghost = await watcher.ghost(best.entry);
  await watcher.playback({ paused: true, seek: watcher.welcome.playback.from });
  const poses = [];
  while (watcher.snapshot.tick < best.to) {
    const view = watcher.view();
    const pose = ghost.beside(view);
    if (pose && view.race.standings[0].laps === best.lap - 1) poses.push(pose);
    await watcher.playback({ step: 7 });
  }
  const moving = poses.filter(({ seconds }) => seconds > 1);
  const worst = (measure) => Math.max(...moving.map((pose) => Math.abs(measure(pose))));
  const [metres, gap] = [worst(({ x, z }) => Math.hypot(x, z)), worst((pose) => pose.gapSeconds)];
  t.diagnostic(`lap ${best.lap}: within ${metres.toFixed(3)} m and ${gap.toFixed(4)} s`);
  assert.ok(moving.length > 5 && metres < 0.2 && gap < 0.05);
});

async function finishTime(client) {
  return (await client.step({ throttle: 1 }, 600)).race.standings[0].finishSeconds;
}

for (const stream of ["mirror", "delta"])
  test(`on ${stream}, a driver drives on when next changes the scene, rate, buttons and car`, async (t) => {
    const { address } = await serve(t);
    const way = await proxy(t, address, 40);
    const slow = game({ buttons: ["mine", "fire", "boost"] }, { Rules: { tickRate: 10 } });
    const create = { scene: { Car: CAR, Match: slow }, seats: 2, bots: 1 };
    const ada = await joined(t, way.address, { room: "r", name: "Ada", stream, create });
    const watcher = await joined(t, address, { room: "r", role: "director", stream });
    ada.drive({ throttle: 1, buttons: ["mine", "boost"] });
    await until("both are pressed", () => ada.presses.length === 2);

    const scene = { Kart: CAR, Match: game({ buttons: ["horn", "boost"] }) };
    await watcher.next({ scene, grid: ["Bot 1", "Ada"] });
    await until("the held one is pressed anew", () => ada.presses.length > 2);
    assert.deepEqual([ada.welcome.tickRate, ada.welcome.rate], [60, 20]);
    await resume(way, ada);
    ada.drive({ throttle: 1, buttons: ["horn"] });
    await until("the new one is pressed", () => ada.presses.length > 3);
    await until("it moves", () => ada.view().car.speed > 1);
    assert.deepEqual(ada.presses, ["mine", "boost", "boost", "horn"]);
    assert.deepEqual([ada.view().car.id, ada.errors, ada.stats.desyncs], ["Kart#2", [], 0]);
    assert.equal(watcher.view().car.id, watcher.welcome.follow);
    if (stream === "mirror") await until("it predicts", () => ada.view().tick > ada.snapshot.tick);
  });

test("a driver whom quick match moves resumes in the new room, with no press repeated", async (t) => {
  const { address } = await serve(t);
  const way = await proxy(t, address, 20);
  const scene = { Car: CAR, Match: game({ match: true, buttons: ["fire"] }) };
  await new Api(address).setQueue("q", { scene, seats: 2, lobbySeconds: "endless" });
  const all = [];
  for (const skin of [0, 1, 2]) {
    const client = await joined(t, way.address, { match: "q", data: { skin } });
    client.drive({ buttons: ["fire"] });
    client.drive({});
    await until("it has fired", () => client.presses.length);
    all.push(client);
  }
  const [gone, bo, cy] = all;
  assert.notEqual(bo.welcome.room, cy.welcome.room);
  gone.leave();
  await until("they meet", () => bo.welcome.room === cy.welcome.room);
  await resume(way, bo, cy);
  for (const client of [bo, cy]) {
    assert.deepEqual(client.players.map(({ data }) => data.skin).sort(), [1, 2]);
    assert.deepEqual([client.presses, client.errors, client.stats.desyncs], [["fire"], [], 0]);
    assert.equal(client.view().car.id, client.welcome.car);
  }
});
