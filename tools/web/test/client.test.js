/** The package under Node.js, against a real server. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode } from "@msgpack/msgpack";
import { Api, Client, connect } from "camber-client";
import { WebSocket, WebSocketServer } from "ws";
import { proxy, serve, until } from "./harness.js";

async function joined(t, address, options) {
  const client = await connect(address, options);
  t.after(() => client.leave());
  return client;
}

function assertClose(actual, expected, path) {
  if (typeof expected === "number") {
    assert.ok(Math.abs(actual - expected) <= 0.005001, `${path}: ${actual} is not ${expected}`);
  } else if (expected && typeof expected === "object") {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), path);
    for (const key in expected) assertClose(actual[key], expected[key], `${path}.${key}`);
  } else {
    assert.equal(actual, expected, path);
  }
}

test("the three streams tell the same story of each bundled scene", async (t) => {
  const { address } = await serve(t);
  for (const scene of await new Api(address).scenes()) {
    const create = { scene, clock: "lockstep", bots: 2, seats: 3, record: false };
    const plain = await joined(t, address, { room: scene, stream: "plain", create });
    const watch = (stream) => joined(t, address, { room: scene, role: "spectator", stream });
    const [delta, mirror] = [await watch("delta"), await watch("mirror")];
    for (let round = 0; round < 25; round++) {
      if (round === 20) await plain.emit("entity.move", { entityId: plain.welcome.car, z: 9e9 });
      const input = { throttle: 1, steer: Math.sin(round) / 8 };
      const { input: _, id, hash, ...told } = await plain.step(input, 1 + ((round * 17) % 70));
      await until("all have it", () => [delta, mirror].every((c) => c.snapshot.tick === told.tick));
      assert.deepEqual(mirror.snapshot, { ...told, hash });
      assert.deepEqual(delta.snapshot.events, told.events);
      assertClose(delta.snapshot, told, `${scene} at ${told.tick}`);
    }
  }
});

test("each press reaches the world once, however short, and through a cut connection", async (t) => {
  const way = await proxy(t, (await serve(t)).address, 30);
  const scene = {
    Car: { tags: ["player"], components: { CarDrive: {} } },
    Match: { components: { Game: { buttons: ["fire"] } } },
  };
  const client = await joined(t, way.address, { create: { scene } });
  assert.throws(() => client.drive({ buttons: ["fier"] }), /nearest known name is "fire"/);
  const presses = [];
  client.on("button.pressed", ({ button }) => presses.push(button));
  for (let i = 0; i < 20; i++) {
    client.drive({ buttons: ["handbrake", "fire"] });
    client.drive({ buttons: ["handbrake"] });
    await sleep(i % 3 ? 0 : 40);
    if (i === 10) way.cut();
  }
  await until("all have come", () => presses.length > 20);
  const { tick } = client.snapshot;
  await until("no more can", () => client.snapshot.tick > tick + 60);
  assert.deepEqual(presses, ["handbrake", ...Array(20).fill("fire")]);
  assert.equal(client.stats.resumes, 1);
});

test("a mirror draws ahead of a distant server, which then confirms what it drew", async (t) => {
  const way = await proxy(t, (await serve(t)).address, 50);
  const client = await joined(t, way.address, { create: { scene: "skidpad" } });
  client.drive({ throttle: 1 });
  await until("it moves", () => client.snapshot.cars[0].speed > 5);
  const view = client.view();
  assert.ok(view.tick > client.snapshot.tick + 6 && view.car.speed > client.snapshot.cars[0].speed);
  await until("it is on the oil", () => client.snapshot.cars[0].handling.grip < 0.2);
  assert.ok(client.stats.roundTrip > 0.095);

  const { corrections } = client.stats;
  await client.emit("entity.move", { entityId: "Car", x: 2 });
  await until("it is corrected", () => client.stats.corrections > corrections);
  assert.equal(client.stats.desyncs, 0);
});

test("a view is relative to the followed car, however far that is from the origin", async (t) => {
  const client = await joined(t, (await serve(t)).address, { stream: "delta", create: {} });
  await client.emit("entity.move", { entityId: "Car", z: 5e9 });
  const view = await until("it is there", () => client.view().origin.z > 4e9 && client.view());
  assert.deepEqual([view.car.x, view.car.y, view.car.z], [0, 0, 0]);
  assert.equal(view.slabs.filter(({ z }) => Math.abs(z) < 300).length, 14);
});

test("a plain client may ask for sensors, and has a view without the parts it omits", async (t) => {
  const options = { stream: "plain", sensors: ["speed"], omit: ["slabs"] };
  const client = await joined(t, (await serve(t)).address, options);
  client.drive({ throttle: 1 });
  await until("it senses its speed", () => client.snapshot.sensors.speed > 1);
  assert.deepEqual([client.view().slabs, client.view().car.id], [[], "Car"]);
});

test("the bus hears events and sends commands by their names", async (t) => {
  const client = new Client((await serve(t)).address, { create: { scene: "classic" } });
  t.after(() => client.leave());
  const heard = [];
  const stop = client.on("roadTreadmill.recycled", (event) => heard.push(event));
  await client.join();
  await until("slabs recycle", () => heard.length >= 2);
  stop();
  assert.deepEqual([heard[0].index, heard[1].index, heard[0].ownerEntityId], [0, 1, "Road"]);

  await client.emit("roadSpawner.spawning.set", { spawning: false });
  await until("the scene shows it", () => client.scene.find("RoadSpawner").spawning === false);
  await assert.rejects(client.emit("roadSpawner.spawning.set", {}), { code: "invalid" });
  assert.throws(() => client.drive({ steer: Number.NaN }), /steer must be a finite number/);
});

test("a driver whose connection is cut gets its seat back, twice", async (t) => {
  const way = await proxy(t, (await serve(t, ["skidpad"])).address);
  const client = await joined(t, way.address);
  const { car } = client.welcome;
  const states = [];
  client.on("state", ({ state, cause }) => states.push([state, cause?.code]));
  for (const resumes of [1, 2]) {
    way.cut();
    await until("it is back", () => client.stats.resumes === resumes);
  }
  const round = [
    ["resuming", "lost"],
    ["joined", undefined],
  ];
  assert.deepEqual([states, client.welcome.car], [[...round, ...round], car]);
  client.drive({ throttle: 1 });
  await until("it drives on", () => client.view().car.speed > 3);
});

test("a mirror whose hash is wrong leaves a mark, and goes on from a fresh state", async (t) => {
  const { address } = await serve(t, ["skidpad"]);
  const relay = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => relay.close());
  const codes = [];
  relay.on("connection", async (near) => {
    const far = new WebSocket(`ws://${address}/ws`);
    const opened = once(far, "open");
    near.on("message", (bytes) => opened.then(() => far.send(bytes)));
    far.on("error", () => near.close());
    far.on("message", (bytes) => {
      const message = decode(bytes);
      if (Array.isArray(message) && codes.push(message[0]) === 3) message[2] = ~message[2] >>> 0;
      near.send(encode(message));
    });
  });
  await once(relay, "listening");
  const client = await joined(t, `127.0.0.1:${relay.address().port}`);
  await until("a state comes again", () => codes.lastIndexOf(3) > 2);
  client.drive({ throttle: 1 });
  await until("it drives on", () => client.snapshot.cars[0].speed > 3);
  const [{ marks }] = await new Api(address).runs();
  assert.deepEqual([client.stats.desyncs, marks.length], [1, 1]);
});

test("a recording is scrubbed and taken over, on each stream", async (t) => {
  const { address } = await serve(t);
  const create = { scene: "circuit", clock: "lockstep", bots: 1 };
  const driver = await joined(t, address, { stream: "plain", create });
  const { run, car } = driver.welcome;
  const places = [];
  for (const ticks of [299, 1, 200]) places.push((await driver.step({ throttle: 1 }, ticks)).cars);
  driver.leave();
  const isStored = (each) => each.run === run && each.state === "finished";
  await until("it is stored", async () => (await new Api(address).runs()).some(isStored));

  for (const stream of ["plain", "delta", "mirror"]) {
    const client = await joined(t, address, { stream, create: { replay: run } });
    const shows = async (control, tick, cars) => {
      await client.playback(control);
      assert.equal(client.view().tick, tick);
      assertClose(client.snapshot.cars, cars, `${stream} at ${tick}`);
    };
    await shows({ paused: true, seek: 500 }, 500, places[2]);
    await shows({ seek: 300 }, 300, places[1]);
    await shows({ step: -1 }, 299, places[0]);
    await shows({ step: 1 }, 300, places[1]);
    await client.takeOver(car);
    assert.deepEqual([client.welcome.car, client.welcome.clock], [car, "realtime"]);
    const { speed } = client.view().car;
    client.drive({ brake: 1 });
    await until("it brakes", () => client.snapshot.cars[0].speed < speed / 2);
    assert.equal(client.stats.desyncs, 0);
  }
});

test("following another car in a paused recording brings its road", async (t) => {
  const { address } = await serve(t);
  const create = { clock: "lockstep", bots: 1 };
  const driver = await joined(t, address, { stream: "plain", create });
  await driver.step({}, 1200);
  const { run } = await driver.mark();
  driver.leave();
  const isStored = (each) => each.run === run && each.state === "finished";
  await until("it is stored", async () => (await new Api(address).runs()).some(isStored));

  const client = await joined(t, address, { create: { replay: run } });
  await client.playback({ paused: true, seek: 1200 });
  await client.follow("Car#2");
  const { origin, slabs } = client.view();
  assert.ok(origin.z > 300 && slabs.some(({ z }) => Math.abs(z) < 20));

  // So many at once get fewer snapshots than they ask for, and none answers a wrong one.
  const hasty = await joined(t, address, { stream: "plain", create: { replay: run } });
  await hasty.playback({ paused: true });
  const cars = [...Array(500).fill("Car"), "Van", "Car#2"];
  const asked = [hasty.playback({ seek: 1100 }), ...cars.map((car) => hasty.follow(car))];
  let outcomes;
  Promise.allSettled(asked).then((all) => {
    outcomes = all.map(({ status }) => status);
  });
  await until("each is answered", () => outcomes);
  assert.deepEqual(outcomes.slice(-3), ["fulfilled", "rejected", "fulfilled"]);
  assert.deepEqual([hasty.view().tick, hasty.view().car.id], [1100, "Car#2"]);
});

test("a rematch starts a mirror anew, with its inputs on the new run's ticks", async (t) => {
  const create = { scene: "circuit", lobbySeconds: 0 };
  const { address } = await serve(t);
  const client = await joined(t, address, { create });
  const director = await joined(t, address, { room: client.welcome.room, role: "director" });
  const { run } = client.welcome;
  await until("it has run a while", () => client.snapshot.tick > 30);
  await director.rematch();
  await until("it is a new run", () => client.welcome.run !== run);
  client.drive({ throttle: 1 });
  await until("it drives off", () => client.snapshot.cars[0].speed > 1);
  assert.equal(client.stats.desyncs, 0);
});

test("a late listener finds the lobby and the results, which the API has too", async (t) => {
  const { address } = await serve(t);
  const scene = {
    Car: { tags: ["player"], components: { CarDrive: {} } },
    Road: { components: { RoadTreadmill: { player: "Car" } } },
    Race: { components: { Race: { distance: 5, countdownSeconds: 0 } } },
  };
  const client = await joined(t, address, { name: "Ada", create: { scene, lobbySeconds: 600 } });
  const { room, run, car } = client.welcome;
  await until("there is a lobby", () => client.lobby?.phase === "waiting");
  assert.equal(client.results, undefined);
  client.drive({ throttle: 1 });
  await client.ready();
  const { results } = await until("there are results", () => client.results);
  assert.deepEqual([results[0].name, results[0].finished], ["Ada", true]);
  const stored = await new Api(address).results(run);
  assert.deepEqual([stored.results, stored.outcome], [results, "complete"]);

  await client.rematch();
  await until("it is a new run", () => client.welcome.run !== run);
  assert.equal(client.results, undefined);

  const director = await joined(t, address, { room, role: "director" });
  const closed = new Promise((resolve) => client.on("state", resolve));
  await director.kick(car);
  assert.equal((await closed).cause.code, "kicked");
});

/** For each stream, the room's ticks from the server's waking until a driver's input acts. */
async function ticksToActAfterStop(t) {
  const { address, child } = await serve(t);
  const join = (stream) => joined(t, address, { stream, create: { scene: "skidpad" } });
  const clients = await Promise.all(["plain", "delta", "mirror"].map(join));
  const all = (check) => () => clients.every(({ snapshot }) => check(snapshot));
  await until(
    "they have the clock",
    all(({ tick }) => tick > 90),
  );
  child.kill("SIGSTOP");
  await sleep(2000);
  const stoppedAt = clients.map(({ snapshot }) => snapshot.tick);
  const movedAt = clients.map((client) => {
    client.drive({ throttle: 1 });
    return new Promise((resolve) =>
      client.on("snapshot", ({ cars, tick }) => cars[0].speed > 0 && resolve(tick)),
    );
  });
  child.kill("SIGCONT");
  return (await Promise.all(movedAt)).map((tick, i) => tick - stoppedAt[i]);
}

test("a driver's inputs act at once after the server was stopped, on each stream", async (t) => {
  // The inputs that were made blind would fill 120 ticks each time. A busy machine is late by chance.
  const tries = [];
  const isPrompt = (ticks) => Math.max(...ticks) < 60;
  while (tries.length < 3 && !tries.some(isPrompt)) tries.push(await ticksToActAfterStop(t));
  assert.ok(tries.some(isPrompt), `plain, delta and mirror took ${tries.join(", then ")} ticks`);
});

test("a server that falls silent is given up, and the seat taken back when it wakes", async (t) => {
  const { address, child } = await serve(t, ["skidpad"]);
  const client = await until("it joins within its timeout", () =>
    joined(t, address, { timeoutSeconds: 1 }).catch((error) => assert.equal(error.code, "lost")),
  );
  const lost = new Promise((resolve) => client.on("state", resolve));
  child.kill("SIGSTOP");
  assert.match((await lost).cause.message, /said nothing for 1 s/);
  child.kill("SIGCONT");
  await until("it is back", () => client.state === "joined");
});

test("refusals and ends come with their codes", async (t) => {
  const server = await serve(t, ["skidpad", "--seats", "1"]);
  const way = await proxy(t, server.address);
  const driver = await joined(t, way.address, { resumeSeconds: 0.2 });
  await assert.rejects(connect(server.address), { code: "room_full" });
  await assert.rejects(connect(server.address, { room: "nowhere" }), { code: "not_found" });
  await assert.rejects(new Api(server.address).trackMesh("main"), { code: "not_found" });

  way.blocked = true;
  way.cut();
  await until("it gives up", () => driver.state === "closed");
  await assert.rejects(connect(way.address), { code: "unreachable" });
  await assert.rejects(driver.mark(), { name: "CamberError" });

  const watcher = await joined(t, server.address, { role: "spectator" });
  const closed = new Promise((resolve) => watcher.on("state", resolve));
  server.child.kill();
  assert.equal((await closed).cause.code, "shutdown");
});
