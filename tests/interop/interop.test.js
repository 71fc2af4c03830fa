// npm's jose mints the tokens, and ws with @msgpack/msgpack or msgpackr is the client.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { on, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { decode, encode } from "@msgpack/msgpack";
import { SignJWT, UnsecuredJWT } from "jose";
import { pack } from "msgpackr";
import { WebSocket } from "ws";

const secret = Buffer.from(randomBytes(32).toString("hex"));
const folder = mkdtempSync(join(tmpdir(), "camber-"));
let server;
let address;

before(async () => {
  writeFileSync(join(folder, "secret"), secret);
  const flags = ["--listen", "127.0.0.1:0", "--secret-file", "secret"];
  server = spawn(resolve(process.env.CAMBER ?? "build/camber"), ["serve", ...flags], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(server.stdout, "data");
  address = String(line).trim().split(" ").at(-1);
});

after(async () => {
  server.kill();
  const [status] = await once(server, "exit");
  rmSync(folder, { recursive: true });
  assert.equal(status, 0);
});

function claim(jwt) {
  return jwt.setSubject("ada").setExpirationTime("5m");
}

function token(claims = {}, alg = "HS256") {
  return claim(new SignJWT({ room: "main", role: "driver", ...claims })).setProtectedHeader({
    alg,
  });
}

async function connect(request, write = encode) {
  const socket = new WebSocket(`ws://${address}/ws`);
  const messages = on(socket, "message");
  await once(socket, "open");
  const client = {
    socket,
    send: (message) => socket.send(write(message)),
    receive: async () => decode((await messages.next()).value[0]),
  };
  client.send({ type: "join", ...request });
  return client;
}

test("the token of docs/operations.md admits to its room", async () => {
  const example = readFileSync("docs/operations.md", "utf8").split("```js\n")[1].split("```")[0];
  const body = `return (async () => { ${example} return token; })()`;
  const mint = new Function("SignJWT", "user", "secret", body);
  const made = await fetch(`http://${address}/rooms`, {
    method: "POST",
    headers: { Authorization: `Bearer ${await token({ room: "*", create: true }).sign(secret)}` },
    body: JSON.stringify({ room: "heat-12" }),
  });
  assert.equal(made.status, 201);
  const ticket = await mint(SignJWT, { id: "u-17" }, secret);
  const client = await connect({ room: "heat-12", token: ticket });
  assert.equal((await client.receive()).players[0].account, "u-17");
  client.socket.close();
});

test("a token from jose joins, and the car drives", async () => {
  const client = await connect({ token: await token().sign(secret), name: undefined });
  const welcome = await client.receive();
  assert.equal(welcome.players[0].account, "ada");
  const own = (snapshot) => snapshot.cars.find((car) => car.id === welcome.car);
  const start = own(await client.receive());

  client.send({ type: "input", throttle: 1.0 });
  let snapshot;
  do {
    snapshot = await client.receive();
  } while (snapshot.tick < welcome.tick + 600 && own(snapshot).z < start.z + 1);
  assert.ok(own(snapshot).z >= start.z + 1);

  client.socket.ping();
  await once(client.socket, "pong");
  client.send({ type: "leave" });
  assert.equal((await once(client.socket, "close"))[0], 1000);
});

const refused = {
  expired: [() => token().setExpirationTime("-1m").sign(secret), "unauthorized"],
  "for another room": [() => token({ room: "other" }).sign(secret), "forbidden"],
  unsigned: [() => claim(new UnsecuredJWT({ room: "main" })).encode(), "unauthorized"],
  "signed with HS512": [() => token({}, "HS512").sign(secret), "unauthorized"],
  "signed with another secret": [() => token().sign(randomBytes(32)), "unauthorized"],
};

for (const [name, [mint, code]] of Object.entries(refused)) {
  test(`a token that is ${name} is refused`, async () => {
    const client = await connect({ token: await mint() });
    assert.equal((await client.receive()).code, code);
    client.socket.close();
    assert.equal((await once(client.socket, "close"))[0], 1005);
  });
}

test("what msgpackr makes of undefined and of a date does not spoil a join", async () => {
  const ticket = await token({ role: "spectator" }).setAudience("camber").sign(secret);
  const request = { token: ticket, role: "spectator", name: undefined, sent: new Date() };
  const client = await connect(request, pack);
  const { type, ignored } = await client.receive();
  assert.deepEqual([type, ignored], ["welcome", ["sent"]]);
  client.socket.close();
});

test("ws answers a driver's pings by itself, so one input holds", async () => {
  const maker = await token({ room: "*", create: true }).sign(secret);
  const scene = { Car: { tags: ["player"], components: { CarDrive: {} } } };
  const client = await connect({ token: maker, create: { scene } });
  client.send({ type: "input", throttle: 1 });
  for (let pings = 0; pings < 2; pings++) await once(client.socket, "ping");
  let message = await client.receive();
  while (!(message.tick > 300)) message = await client.receive();
  assert.ok(message.cars[0].speed > 20);
  client.socket.close();
});

test("a scene too large for a 16-bit frame goes up and comes back", async () => {
  const scene = { Car: { tags: ["player"], components: { CarDrive: {} } } };
  for (let i = 0; i < 2000; i++) {
    const MeshPrimitive = { position: [10, 0, i] };
    scene[`Slick ${i}`] = { components: { MeshPrimitive, SurfacePatch: { surface: "oil" } } };
  }
  const maker = await token({ room: "*", create: true }).sign(secret);
  const client = await connect({ token: maker, create: { scene, clock: "lockstep" } });
  assert.equal((await client.receive()).type, "welcome");
  assert.equal((await client.receive()).patches.length, 2000);
  client.socket.terminate();
});
