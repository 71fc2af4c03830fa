/** The viewer's tuning panel. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Api } from "camber-client";
import { dash, proxy, serve, until } from "./harness.js";
import {
  buttonOf,
  CAR,
  downloaded,
  drives,
  enter,
  figure,
  MARKUP,
  open,
  press,
  sees,
  serveGuarded,
  tool,
} from "./viewer.js";

test("the second player tunes", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  await api.createRoom({ room: "pad", scene: { Car: CAR }, seats: 2 });
  const first = await enter(t, address, { room: "pad", name: "Ada" });
  const said = [];
  first.on("said", (line) => said.push(line));
  const way = await proxy(t, address);
  const page = await open(t, way.address, { room: "pad", name: MARKUP });
  const row = (name) => page.locator(".props label", { hasText: name });
  const [box, slider] = ["spinbutton", "slider"].map((role) => row("maxSpeed").getByRole(role));
  const topSpeeds = () => first.snapshot.cars.map(({ handling }) => handling.maxSpeed);
  /** A tick that the room has yet to reach is one of the run before. */
  const catchUp = ({ welcome, snapshot }) =>
    until("the page has that tick", async () => {
      const tick = await figure(page, "tick");
      return tick >= snapshot.tick && tick <= (await api.roster(welcome.room)).tick;
    });
  const become = async (...speeds) => {
    await until(`${speeds}`, () => `${topSpeeds()}` === `${speeds}`);
    await catchUp(first);
  };
  const next = async (change) => {
    const { run } = await api.next("pad", change);
    await until("it begins", () => first.welcome.run === run);
    await new Promise((resolve) => first.on("snapshot", resolve));
  };
  const type = async (name, value) => {
    await row(name).getByRole("spinbutton").fill(`${value}`);
    await page.keyboard.press("Enter");
  };
  /** The page's changes go in turn, so all that it had to set again comes before this one. */
  const flush = async (witness, drag) => {
    await catchUp(witness);
    await type("drag", drag);
    await until("it acts", () => witness.snapshot.cars.some((car) => car.handling.drag === drag));
  };
  await drives(page);
  await page.keyboard.press("KeyT");

  await t.test("their own car, and the drivers are told who changed what", async () => {
    await box.fill("55");
    await box.press("Enter");
    await become(30, 55);
    await until("Ada is told", () => said.length > 0);
    const words = `set ${MARKUP}'s maxSpeed to 55`;
    assert.deepEqual([said[0].name, said[0].text], [MARKUP, words]);
    await sees(page, "[aria-label=chat] p", words);
  });

  await t.test("a slider stays where it was put while its changes are on their way", async () => {
    const orders = [];
    await page.route(/command$/, (order) => orders.push(order), { times: 2 });
    for (const speed of ["70", "20"]) await slider.fill(speed);
    await (await until("the first is sent", () => orders[0])).continue();
    await become(30, 70);
    assert.equal(await slider.inputValue(), "20", "before the answer");

    const second = await until("the second is sent", () => orders[1]);
    const tick = first.snapshot.tick + 40;
    await second.continue({ postData: { ...second.request().postDataJSON(), tick } });
    await until("it acts", async () => {
      assert.equal(await slider.inputValue(), "20", "between the answer and its tick");
      return topSpeeds()[1] === 20;
    });
  });

  await t.test(
    "a slider keeps its scale, and a box its focus but not the driving keys",
    async () => {
      const { width, height } = await slider.boundingBox();
      for (const share of [0.99, 0.01, 0.99]) {
        await slider.click({ position: { x: width * share, y: height / 2 } });
        await become(30, share > 0.5 ? 90 : 0);
        assert.equal(await slider.getAttribute("max"), "90");
      }
      for (const speed of [89, 88]) {
        await box.press("ArrowDown");
        await become(30, speed);
        assert.ok(await box.evaluate((input) => input === document.activeElement));
      }
      await page.keyboard.down("KeyW");
      await until("it drives", () => first.snapshot.cars[1].speed > 1);
      await page.keyboard.up("KeyW");
    },
  );

  await t.test("the values outlast a reload and a new run, and are saved as a scene", async () => {
    await page.reload();
    await drives(page);
    await page.keyboard.press("KeyT");
    await next();
    await become(30, 88);
    const scene = JSON.parse(
      readFileSync(await downloaded(page, () => press(page, "Save the scene"))),
    );
    const saved = await enter(t, address, { create: { scene } });
    assert.equal(saved.snapshot.cars[0].handling.maxSpeed, 88);
  });

  await t.test("a value is reset, and one that is refused goes back", async () => {
    await press(page, "Reset maxSpeed");
    await become(30, 30);
    await until("the box has it", async () => (await box.inputValue()) === "30");
    await box.fill("5000");
    await box.press("Enter");
    await sees(page, ".toasts .problem", "maxSpeed");
    assert.equal(await box.inputValue(), "30");
  });

  await t.test("values follow their drivers to other seats, and so does the panel", async () => {
    await type("maxSpeed", 55);
    await become(30, 55);
    await type("maxSpeed", 6000);
    await until("it is refused", async () => (await box.inputValue()) === "55");
    await page.getByLabel("Entity").selectOption("Car");
    await until("it shows her car", async () => (await box.inputValue()) === "30");
    await type("maxSpeed", 40);
    await become(40, 55);
    await page.getByLabel("Entity").selectOption("Car#2");
    await until("it shows their own", async () => (await box.inputValue()) === "55");
    await box.fill("66"); // and never entered
    await next({ grid: [MARKUP, "Ada"] });
    await flush(first, 0.75);
    assert.deepEqual([first.welcome.car, ...topSpeeds()], ["Car#2", 55, 40]);
    assert.equal(first.snapshot.cars[0].handling.drag, 0.75);
  });

  await t.test("what another has changed since is not set again, even if unheard", async () => {
    const set = (entityId, maxSpeed) =>
      api.emit("pad", "set", { entityId, component: "CarDrive", props: { maxSpeed } });
    await set("Car", 30);
    await become(30, 40);
    way.blocked = true;
    way.cut();
    await set("Car#2", 35);
    await until("it acts", () => topSpeeds()[1] === 35);
    way.blocked = false;
    await catchUp(first);
    await next();
    await flush(first, 0.5);
    assert.deepEqual(topSpeeds(), [30, 30]);
  });

  await t.test("nothing is set again in the room that quick match moves them to", async () => {
    await api.setQueue("q", { scene: dash(900), seats: 2, lobbySeconds: "endless" });
    const stranger = await enter(t, address, { match: "q" });
    const leaver = await enter(t, address, { match: "q" });
    await page.goto(`http://${way.address}/#match=q`);
    await sees(page, "header b", /^q-/);
    await page.keyboard.press("KeyT");
    await type("maxSpeed", 77);
    await until("it is set", () => buttonOf(page, "Reset maxSpeed").isEnabled());
    leaver.leave();
    await sees(page, "header b", stranger.welcome.room);
    await until(
      "it is their car",
      async () => (await page.getByLabel("Entity").inputValue()) === "Car#2",
    );
    await flush(stranger, 0.75);
    assert.deepEqual(
      stranger.snapshot.cars.map(({ handling }) => handling.maxSpeed),
      [30, 30],
    );
  });
});

test("with a secret the room's maker tunes, and another player is told that they may not", async (t) => {
  const { address, mint } = await serveGuarded(t);
  const maker = mint("--sub", "ada", "--room", "pad", "--create");
  await new Api(address, maker).createRoom({ room: "pad", scene: { Car: CAR } });
  const token = mint("--sub", "bob", "--room", "pad");
  const watcher = await enter(t, address, { room: "pad", role: "spectator", token });
  const page = await open(t, address, { room: "pad", token });
  const tune = async () => {
    await tool(page, "Tune").click();
    await page.locator(".props label", { hasText: "maxSpeed" }).getByRole("spinbutton").fill("55");
    await page.keyboard.press("Enter");
  };
  await tune();
  await sees(page, ".toasts .problem", "You may not tune this room");
  await page.getByAltText("All rooms").click();
  await until("the seat is free", () => watcher.snapshot.cars.length === 0);
  await page.goto(`http://${address}/#room=pad&token=${maker}`);
  await tune();
  await until("it applies", () => watcher.snapshot.cars[0]?.handling.maxSpeed === 55);
});

test("the saved scene has what others have tuned, each in the class of their car", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  await api.createRoom({ room: "k", scene: "karts", seats: 3, lobbySeconds: 300 });
  const set = (entityId, component, props) => api.emit("k", "set", { entityId, component, props });
  const cy = await enter(t, address, { room: "k", class: "Light" });
  const bo = await enter(t, address, { room: "k", class: "Heavy" });
  await set(cy.welcome.car, "CarDrive", { grip: 0.5 });
  const page = await open(t, address, { room: "k", name: "Ada" });
  await drives(page);
  await page.keyboard.press("KeyT");
  await set(bo.welcome.car, "Vars", { hits: 4 });
  await set(bo.welcome.car, "CarDrive", { maxSpeed: 33 });
  await page.getByLabel("Entity").selectOption(bo.welcome.car);
  const box = page.locator(".props label", { hasText: "maxSpeed" }).getByRole("spinbutton");
  await until("Ada sees it", async () => (await box.inputValue()) === "33");

  const scene = JSON.parse(
    readFileSync(await downloaded(page, () => press(page, "Save the scene"))),
  );
  const handling = ["Kart", "Light", "Medium", "Heavy"].map((id) => {
    const { maxSpeed, grip } = scene[id].components.CarDrive;
    return `${id} ${maxSpeed} ${grip}`;
  });
  assert.deepEqual(handling, ["Kart 26 0.7", "Light 25.5 0.5", "Medium 26 0.7", "Heavy 33 0.62"]);
  const { snapshot, welcome } = await enter(t, address, { create: { scene }, class: "Heavy" });
  assert.deepEqual([snapshot.cars[0].handling.maxSpeed, snapshot.vars[welcome.car].hits], [33, 4]);
});
