/** The viewer on a phone. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Api } from "camber-client";
import { dash, serve, until } from "./harness.js";
import { buttonOf, CAR, enter, MARKUP, open, sees, standsAt, tool } from "./viewer.js";

const UPRIGHT = { width: 360, height: 640 };
const SIDEWAYS = { width: 740, height: 340 };

/** In the page: text that is under 12 px, and panels that cover each other or leave the screen. */
function flaws() {
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const name = (element) => `${element.tagName}.${element.className}`;
  const hasText = ({ childNodes }) => [...childNodes].some((node) => node.data?.trim());
  const found = shown("body *")
    .filter(
      (each) =>
        hasText(each) && parseFloat(getComputedStyle(each).fontSize) * each.currentCSSZoom < 12,
    )
    .map((each) => `${name(each)} is small`);
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page is too wide");
  const panels = shown(".hud .panel, .menu, .touch [role=button]").map((each) => [
    name(each),
    each.getBoundingClientRect(),
  ]);
  panels.forEach(([one, a], i) => {
    if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight)
      found.push(`${one} leaves the screen`);
    for (const [other, b] of panels.slice(0, i))
      if (
        a.left < b.right - 1 &&
        b.left < a.right - 1 &&
        a.top < b.bottom - 1 &&
        b.top < a.bottom - 1
      )
        found.push(`${one} covers ${other}`);
  });
  return found;
}

async function checkBothWays(page) {
  for (const size of [SIDEWAYS, UPRIGHT]) {
    await page.setViewportSize(size);
    await until("it has turned", () => page.evaluate((width) => innerWidth === width, size.width));
    assert.deepEqual(await page.evaluate(flaws), [], `at ${size.width} px`);
  }
}

async function choose(page, name) {
  await buttonOf(page, "Menu").tap();
  await tool(page, name).tap();
}

test("a phone drives by touch, and no screen has small text or panels that cover each other", async (t) => {
  const { address } = await serve(t);
  const api = new Api(address);
  const scene = {
    ...dash(900),
    Match: { components: { Game: { buttons: ["horn"] }, Vars: { round: 1 } } },
  };
  await api.createRoom({ room: "phone", scene, seats: 8, bots: 7, lobbySeconds: 300 });
  const watcher = await enter(t, address, { room: "phone", role: "spectator" });
  const page = await open(
    t,
    address,
    { name: MARKUP },
    { viewport: UPRIGHT, hasTouch: true, isMobile: true },
  );
  await sees(page, ".runs li", "phone");
  await checkBothWays(page);
  await page.locator("li", { hasText: "phone" }).getByRole("link", { name: "Drive" }).tap();
  await buttonOf(page, "Ready").waitFor();
  await api.say("phone", "Welcome to the race");
  await checkBothWays(page);
  await buttonOf(page, "Ready").tap();
  await buttonOf(page, "Go").waitFor();
  await checkBothWays(page);

  const screen = await page.context().newCDPSession(page);
  const finger = async (name, share = 0.5) => {
    const { x, y, width, height } = await buttonOf(page, name).boundingBox();
    return { id: name.length, x: x + width * share, y: y + height / 2 };
  };
  const touch = (type, ...touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const controls = async () => (await watcher.inspect("Car")).state.CarDrive;
  const holds = (throttle, steer) =>
    until(`it holds ${throttle} and ${steer}`, async () => {
      const held = await controls();
      return (
        held["controls.throttle"] === throttle && Math.abs(held["controls.steer"] - steer) < 0.03
      );
    });
  await touch("touchStart", await finger("Go"), await finger("Steer", 0.675));
  await holds(1, 0.5);
  await touch("touchMove", await finger("Go"), await finger("Steer", 0.05));
  await holds(1, -1);
  await touch("touchEnd");
  await holds(0, 0);
  const honked = new Promise((resolve) =>
    watcher.on("button.pressed", ({ button }) => button === "horn" && resolve()),
  );
  await buttonOf(page, "horn").tap();
  await honked;

  for (const [name, panel] of [
    ["Tune", ".props label"],
    ["State", ".groups dd"],
    ["Bug report", ".report"],
  ]) {
    await choose(page, name);
    await sees(page, panel);
    await checkBothWays(page);
  }
  await page.getByRole("heading", { name: "is marked" }).waitFor();
  await buttonOf(page, "Cancel").tap();
  await page.locator(".inspector").getByLabel("Close").tap();
  await api.emit("phone", "set", {
    entityId: "Strip",
    component: "Race",
    props: { timeLimitSeconds: 0.1 },
  });
  await sees(page, ".banner", "Did not finish");
  await page.getByLabel("Results").waitFor();
  await checkBothWays(page);

  const raced = watcher.welcome.run;
  const heard = [];
  for (const type of ["pressed", "released"])
    watcher.on(`button.${type}`, ({ entityId, button }) => {
      if (entityId === "Car") heard.push(`${button} ${type}`);
    });
  const offer = async (...buttons) => {
    await api.next("phone", { scene: { Car: CAR, Match: { components: { Game: { buttons } } } } });
    await buttonOf(page, buttons[0]).waitFor();
  };
  await offer("mine");
  await touch("touchStart", await finger("mine"));
  await until("it is held", () => heard.includes("mine pressed"));
  await offer("zap", "boost");
  await touch("touchEnd");
  await buttonOf(page, "boost").tap();
  await until("it is tapped", () => heard.includes("boost released"));
  assert.deepEqual(
    heard,
    ["mine pressed", "boost pressed", "boost released"],
    "a button that goes from under a finger holds no other",
  );

  await page.goto(`http://${address}/#replay=${raced}&mark=1&tick=20`);
  await standsAt(page, 20);
  await sees(page, ".lane", "throttle");
  await checkBothWays(page);
});
