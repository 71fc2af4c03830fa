/** The viewer when something is wrong: an outage, a drain, a full room or a token. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { Api } from "camber-client";
import { dash, proxy, ROOT, serve, until } from "./harness.js";
import {
  buttonOf,
  drives,
  enter,
  open,
  placeOf,
  press,
  says,
  sees,
  serveGuarded,
} from "./viewer.js";

test("the home page outlasts an outage, and makes one room that outlasts a reload", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const way = await proxy(t, address);
  const page = await open(t, way.address, { room: "absent" });
  await says(page, "There is no such room");
  assert.doesNotMatch(await page.getByRole("alert").textContent(), /`|create/);

  way.blocked = true;
  way.cut();
  await press(page, "Try again");
  await says(page, "The server cannot be reached");
  await page.getByRole("link", { name: "All rooms" }).click();
  await sees(page, ".rows .problem", "The server cannot be reached");
  way.blocked = false;
  await until("it offers a scene", () => page.getByLabel("Scene").inputValue());
  assert.equal(await page.getByLabel("Scene").inputValue(), "highway");

  await page.getByLabel("Scene").selectOption("skidpad");
  await page.getByLabel("Room name").fill("main");
  await press(page, "Make the room and drive");
  await says(page, "That name is in use");
  await page.getByLabel("Room name").fill("");
  await page.getByLabel("Players").fill("1");
  await page.getByLabel("Bots").fill("0");
  await buttonOf(page, "Make the room and drive").dblclick();
  await drives(page);
  const { room } = placeOf(page);
  assert.deepEqual((await api.rooms()).map((each) => each.room).sort(), ["main", room].sort());
  const { run } = await api.configure(room, { lingerSeconds: 0 });
  await page.reload();
  await drives(page);
  assert.equal((await api.room(room)).run, run);

  way.blocked = true;
  way.cut();
  await says(page, "The connection is lost");
  way.blocked = false;
  await page.locator(".veil").waitFor({ state: "detached" });
});

test("a full room can be watched, a drain gives notice, and the page comes back after it", async (t) => {
  const server = await serve(t, ["skidpad", "--drain-seconds", "600"]);
  const racer = await enter(t, server.address, {
    room: "r",
    create: { scene: dash(900), seats: 1 },
  });
  await racer.ready();
  const page = await open(t, server.address, { room: "r" });
  await says(page, "The room is full");
  await page.getByRole("link", { name: "Watch" }).click();
  await page.locator(".speed").waitFor();
  assert.ok(await page.getByText("Take a seat").isHidden());

  server.child.kill("SIGTERM");
  await says(page, /The server stops after this race, and within (10:00|9:\d\d)/);
  server.child.kill("SIGTERM");
  await Promise.all([says(page, "The server has shut down"), once(server.child, "exit")]);
  await page.getByText("The server stops after this race").waitFor({ state: "hidden" });
  await press(page, "Try again");
  await says(page, "The server cannot be reached");
  await serve(t, ["skidpad"], undefined, server);
  await new Api(server.address).createRoom({ room: "r", scene: "skidpad", bots: 1 });
  await press(page, "Try again");
  await page.locator(".speed").waitFor();
});

test("a server that was killed and is back is said to have restarted", async (t) => {
  const server = await serve(t, ["skidpad"]);
  const page = await open(t, server.address, { room: "main" });
  await drives(page);
  await until("it is stored", async () => (await new Api(server.address).runs())[0]?.to > 0);
  server.child.kill("SIGKILL");
  await once(server.child, "exit");
  await serve(t, ["skidpad"], undefined, server);
  await page.getByRole("heading", { name: "The server has restarted" }).waitFor();
  await press(page, "Try again");
  await drives(page);
});

test("a missing token is asked for, a bad one refused, and a good one lists its rooms", async (t) => {
  const { address, mint } = await serveGuarded(t, "skidpad");
  const page = await open(t, address, { room: "main" });
  await says(page, "This server needs a token");
  await page.goto(`http://${address}/#room=main&token=not.a.token`);
  await says(page, "The token is refused");
  assert.ok(!page.url().includes("token"));
  await page.getByLabel("Token").fill(mint("--sub", "ada"));
  await press(page, "Try again");
  await drives(page);

  const token = mint("--sub", "a", "--room", "k7q", "--create");
  await new Api(address, token).createRoom({ scene: "skidpad" });
  await page.getByAltText("All rooms").click();
  await page.getByLabel("Token").fill("not.a.token");
  await says(page, "The token is refused");
  const room = (name) => page.locator("li b").getByText(name, { exact: true });
  await room("main").waitFor();
  await room("k7q").waitFor({ state: "detached" });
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
