/** What commands do to one seat, instance or added entity, as each kind of client sees it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Api, connect } from "camber-client";
import { proxy, serve, until } from "./harness.js";

const STREAMS = ["plain", "delta", "mirror"];
const shape = (color, more) => ({ MeshPrimitive: { color, width: 2, depth: 4, ...more } });
const SCENE = {
  Car: { tags: ["player"], components: { ...shape("grey"), CarDrive: { maxSpeed: 30 } } },
  Cone: { components: { ...shape("orange"), Pool: { name: "cone", size: 3 } } },
  Post: { components: shape("white", { position: [50, 0, 50] }) },
};
const TRUCK = { tags: ["class"], components: shape("brown", { depth: 9 }) };

async function joined(t, address, options) {
  const client = await connect(address, options);
  t.after(() => client.leave());
  return client;
}

const set = (client, entityId, props, component = "MeshPrimitive") =>
  client.emit("set", { entityId, component, props });

/** One prop of each car and prop in the newest snapshot. */
const each = ({ scene, snapshot }, prop, component = "MeshPrimitive") =>
  [...snapshot.cars, ...snapshot.props].map((one) => scene.componentsOf(one)[component]?.[prop]);

function assertRetuned(client, rules) {
  assert.deepEqual(each(client, "color"), ["red", "blue", "grey", "orange", "pink", "green"]);
  assert.deepEqual(each(client, "width"), [2, 2.5, 2, 2, 2, 2]);
  const none = undefined;
  assert.deepEqual(each(client, "alpha"), [0.25, 0.5, none, none, 0.75, none]);
  assert.deepEqual(each(client, "maxSpeed", "CarDrive"), [12, 30, 30, none, none, none]);
  const { Car, Post, Flag } = Object.fromEntries(client.scene.entities);
  assert.equal(Car.components.MeshPrimitive.color, "red");
  const { position, roughness } = Post.components.MeshPrimitive;
  assert.deepEqual([Post.active, position, roughness], [false, [60, 0, 50], 1]);
  assert.deepEqual(Flag.components.Label, { text: "pit" });
  assert.deepEqual(
    [Flag.components.MeshPrimitive.opacity, Flag.components.MeshPrimitive.alpha],
    [0.5, 1],
  );
  assert.deepEqual(Flag.data, rules > 1 ? { team: 7 } : undefined);
  assert.equal(client.stats.desyncs, 0);
}

for (const rules of [1, 2]) {
  test(`each has its own props: now, for who comes later, and in playback (rules ${rules})`, async (t) => {
    const { address } = await serve(t);
    const create = { scene: SCENE, rules, clock: "lockstep", seats: 3, bots: 2 };
    const host = await joined(t, address, { stream: "plain", create });
    const { room, run } = host.welcome;
    const watchers = () =>
      Promise.all(STREAMS.map((stream) => joined(t, address, { room, role: "spectator", stream })));
    const present = await watchers();
    const spawn = (z) => host.emit("pool.spawn", { pool: "cone", x: 90, z });
    await spawn(10);
    await spawn(20);
    await host.step({}, 5);
    await set(host, "Car", { color: "red", alpha: 0.25 });
    await set(host, "Car", { maxSpeed: 12 }, "CarDrive");
    await set(host, "Car#2", { color: "blue", alpha: 0.5 });
    await host.step({});
    await set(host, "Car#2", { width: 2.5 });
    await set(host, "cone:1", { color: "pink", alpha: 0.75 });
    await set(host, "Cone", { color: "green" });
    await spawn(30);
    await set(host, "Post", { roughness: 1 });
    await host.emit("entity.move", { entityId: "Post", x: 60 });
    await host.emit("entity.active.set", { entityId: "Post", active: false });
    const components = { MeshPrimitive: { opacity: 0.5 }, Label: { text: "pit" } };
    await host.emit("entity.add", { entityId: "Flag", components, data: { team: 7 } });
    await set(host, "Flag", { alpha: 1 });
    await host.step({});
    await until("all have it", () => present.every((client) => client.snapshot.tick === 7));
    const everyone = [host, ...present, ...(await watchers())];
    for (const client of everyone) assertRetuned(client, rules);

    // There is a keyframe each minute, and a seek starts from the one before.
    for (let i = 0; i < 8; i++) assert.equal((await host.step({}, 500)).own, undefined);
    await host.emit("pool.release", { entityId: "cone:1" });
    await spawn(20);
    await host.step({});
    assert.deepEqual(each(host, "color").slice(3), ["orange", "green", "green"]);
    for (const client of everyone) client.leave();
    const isStored = (one) => one.run === run && one.state === "finished";
    await until("it is stored", async () => (await new Api(address).runs()).some(isStored));
    for (const stream of STREAMS) {
      const client = await joined(t, address, { stream, create: { replay: run } });
      for (const seek of [3900, 7]) {
        await client.playback({ paused: true, seek });
        assertRetuned(client, rules);
        await client.playback({ seek: 5 });
        assert.deepEqual(each(client, "color"), ["grey", "grey", "grey", "orange", "orange"]);
        assert.equal(client.scene.entities.has("Flag"), false);
      }
      await client.playback({ step: 2 });
      assertRetuned(client, rules);
    }
  });
}

for (const stream of STREAMS) {
  test(`paint lasts through a resume and a class, and goes with its driver (${stream})`, async (t) => {
    const { address } = await serve(t);
    const way = await proxy(t, address);
    const scene = { ...SCENE, Truck: TRUCK, Match: { components: { Race: {} } } };
    const create = { scene, seats: 2, lobbySeconds: 600 };
    const first = await joined(t, way.address, { stream, create });
    const { room } = first.welcome;
    const director = await joined(t, address, { room, role: "director" });
    const second = await joined(t, address, { room, stream });
    const sees = (prop, ...wanted) =>
      until(`${prop} is ${wanted}`, () => `${each(first, prop)}` === `${wanted}`);

    way.blocked = true;
    way.cut();
    await set(director, "Car#2", { color: "blue", alpha: 0.5 });
    await until("it is painted", () => each(second, "color")[1] === "blue");
    way.blocked = false;
    await sees("color", "grey", "blue");
    assert.equal(first.stats.resumes, 1);

    await second.choose("Truck");
    await first.choose("Truck");
    await sees("depth", 9, 9);
    await sees("color", "brown", "blue");
    await set(director, "Truck", { color: "black" });
    await sees("color", "black", "blue");
    await sees("alpha", undefined, 0.5);

    second.leave();
    await sees("color", "black");
    await joined(t, address, { room, stream });
    await sees("color", "black", "grey");
    await sees("alpha", undefined, undefined);
  });
}

test("no bundled scene sends `own` until a command gives cause", async (t) => {
  const { address } = await serve(t);
  for (const scene of await new Api(address).scenes()) {
    const create = { scene, clock: "lockstep", bots: 3, seats: 4, record: false };
    const client = await joined(t, address, { stream: "plain", create });
    assert.equal(client.snapshot.own, undefined, scene);
    for (let round = 0; round < 20; round++) {
      await client.emit("game.emit", { name: "look again" });
      assert.equal((await client.step({ throttle: 1 }, 60)).own, undefined, scene);
    }
  }
});
