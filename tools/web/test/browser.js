/** Headless Chromium. CHROMIUM names the browser if it is not on PATH. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS } from "./harness.js";

/** In the page: a few frames a second. In software, more would only starve the test. */
function slowFrames() {
  const nextFrame = requestAnimationFrame;
  const waiting = new Map();
  let lastId = 0;
  globalThis.requestAnimationFrame = (draw) => waiting.set(++lastId, draw) && lastId;
  globalThis.cancelAnimationFrame = (id) => waiting.delete(id);
  const frame = (now) => {
    setTimeout(() => nextFrame(frame), 400);
    const due = [...waiting.values()];
    waiting.clear();
    for (const draw of due) draw(now);
  };
  frame();
}

/** A file's tests share one browser, which is slow to start. */
let launched;
after(async () => (await launched)?.close());

/**
 * A page with storage of its own. An uncaught error, an alert, a breach of the page's policy or a
 * request to another host fails the test. `options` are Playwright's for a page.
 */
export async function browse(t, url, options = {}) {
  launched ??= chromium.launch({
    executablePath: process.env.CHROMIUM || execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
  // WebGL is drawn in software, so the canvas is kept to few pixels.
  const usual = { viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.3 };
  const page = await (await launched).newPage({ ...usual, ...options });
  const faults = [];
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("console", (line) => {
    if (/Content Security|Trusted/.test(line.text())) faults.push(line.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  await page.addInitScript(slowFrames);
  await page.goto(url);
  return page;
}
