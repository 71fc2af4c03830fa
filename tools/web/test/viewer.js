/** What the tests of the viewer share. */
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "camber-client";
import { browse } from "./browser.js";
import { camber, scratch, serve, until } from "./harness.js";

export const MARKUP = "<img src=x onerror=alert(1)><b>Eve</b>";
export const CAR = { tags: ["player"], components: { CarDrive: {} } };

export const open = (t, address, place = "", options = {}) =>
  browse(t, `http://${address}/#${new URLSearchParams(place)}`, options);

export const placeOf = (page) =>
  Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

export const text = (page, label) => page.getByLabel(label, { exact: true }).textContent();
export const figure = async (page, label) => Number(await text(page, label));
export const buttonOf = (page, name) => page.getByRole("button", { name, exact: true });
export const tool = (page, name) => page.locator(".tools button", { hasText: name });
export const press = (page, name) => buttonOf(page, name).click();
export const says = (page, words) => page.getByRole("alert").getByText(words).first().waitFor();
export const sees = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
export const drives = (page) => until("it drives", () => text(page, "input lead"));
export const follows = (page, name) =>
  page.locator(".gauges").getByText(name, { exact: true }).waitFor();

/** Waits until a replay stands still at the tick. */
export async function standsAt(page, tick) {
  await buttonOf(page, "Play").waitFor();
  await sees(page, "[aria-label=Position]", new RegExp(`tick ${tick}$`));
}

export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return download.path();
}

/** What the page last copied. It needs the option `CLIPBOARD`. */
export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
export async function copied(page) {
  await press(page, "Copy link");
  await sees(page, ".toasts p", "The link is copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** A client of the package, which leaves with the test. */
export async function enter(t, address, options) {
  const client = await connect(address, options);
  t.after(() => client.leave());
  return client;
}

/** A server with a secret, and a way to its tokens. */
export async function serveGuarded(t, ...words) {
  const secret = join(scratch(t), "secret");
  writeFileSync(secret, randomBytes(32).toString("hex"));
  const mint = (...claims) => camber("token", "--secret-file", secret, ...claims);
  return { ...(await serve(t, [...words, "--secret-file", secret])), mint };
}

export function alter(db, script) {
  const program = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("/usr/bin/python3", ["-c", program, db, script]);
}

/** How many of the world's pixels have just these of red, green and blue bright, as "101". */
export function countPixels(page, bright) {
  return page.evaluate(async (wanted) => {
    await new Promise(requestAnimationFrame); // it then runs just after the viewer has drawn
    const world = document.querySelector("canvas");
    const copy = new OffscreenCanvas(world.width, world.height).getContext("2d");
    copy.drawImage(world, 0, 0);
    const { data } = copy.getImageData(0, 0, world.width, world.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      const levels = (bit) => [...data.subarray(at, at + 3)].filter((_, i) => wanted[i] === bit);
      if (Math.min(...levels("1")) > 1.5 * Math.max(...levels("0")) + 60) count++;
    }
    return count;
  }, bright);
}
