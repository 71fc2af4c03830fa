/** A game's Vars and predicted events, in the JavaScript package. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "camber-client";
import { proxy, serve, until } from "./harness.js";

const source = `on("button.pressed", ({ entityId }) => {
  const car = entity(entityId);
  car.vars.heat += 0.1;
  command("pool.spawn", { pool: "shot", x: car.x, z: car.z + 5, speed: 1 });
  emit("bang", { entityId });
});`;
const scene = {
  Car: { tags: ["player"], components: { CarDrive: {}, Vars: { heat: 0, kit: ["gun", ""] } } },
  Shot: { components: { Pool: { name: "shot" }, Velocity: {} } },
  Match: { components: { Game: { source, buttons: ["fire"] } } },
};

async function join(t, address, options) {
  const client = await connect(address, { create: { scene }, ...options });
  t.after(() => client.leave());
  return client;
}

for (const stream of ["plain", "delta", "mirror"])
  test(`Vars are exact in snapshots and views on the ${stream} stream`, async (t) => {
    const client = await join(t, (await serve(t)).address, { stream, vars: { heat: 0.2 } });
    client.drive({ buttons: ["fire"] });
    await until("it is confirmed", () => client.snapshot.props.length > 0);
    await until("it is drawn", () => client.view().props.length > 0);
    const expected = { Car: { heat: 0.2 + 0.1, kit: ["gun", ""] } };
    assert.deepEqual(client.snapshot.vars, expected);
    assert.deepEqual(client.view().vars, expected);
  });

test("a shot is seen and heard before the server has it, and only once", async (t) => {
  const slow = await proxy(t, (await serve(t)).address, 100);
  const client = await join(t, slow.address);
  await until("it keeps time", () => client.stats.snapshots > 30 && client.stats.lead > 0);
  const news = [];
  client.on("prediction", ({ id, fate, event }) => {
    const [drawn, confirmed] = [client.view(), client.snapshot].map(({ props }) => props.length);
    if (event.name === "bang") news.push({ id, fate, drawn, confirmed });
  });
  client.drive({ buttons: ["fire"] });
  await until("it is settled", () => news.length >= 2);
  const [first] = news;
  assert.deepEqual(first, { id: first.id, fate: "predicted", drawn: 1, confirmed: 0 });
  // A machine that stalls makes the press late, and the prediction wrong.
  const fates = () => news.filter(({ id }) => id === first.id).map(({ fate }) => fate);
  await until("its fate is told", () => fates().length >= 2);
  assert.match(fates().join(), /^predicted,(confirmed|cancelled)$/);
  await until("the server has the shot", () => client.snapshot.props.length > 0);
  assert.equal(client.view().props.length, 1);
});
