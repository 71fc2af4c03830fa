/** What tsc makes of a game's script, under the declarations of `camber check --types`. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { CAMBER, ROOT } from "./harness.js";

/** The lines of `source` that do not pass, and any other complaint. */
function refusedOf(scene, source) {
  const files = {
    "/game.js": source,
    "/camber.d.ts": execFileSync(CAMBER, ["check", scene, "--types"], { encoding: "utf8" }),
  };
  const options = {
    checkJs: true,
    allowJs: true,
    noEmit: true,
    strict: true,
    skipDefaultLibCheck: true,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => files[path] ?? readFile(path);
  const refused = ts
    .getPreEmitDiagnostics(ts.createProgram(Object.keys(files), options, host))
    .map(({ file, start, messageText }) =>
      file?.fileName === "/game.js"
        ? source.split("\n")[file.getLineAndCharacterOfPosition(start).line]
        : messageText,
    );
  return [...new Set(refused)];
}

for (const game of ["karts", "combat"]) {
  test(`${game} passes`, () => {
    const source = readFileSync(join(ROOT, `server/scenes/${game}.js`), "utf8");
    assert.deepEqual(refusedOf(game, source), []);
  });
}

test("each slip is caught", () => {
  const wrong = [
    'on("race.ovr", () => {});',
    'on("button.pressed", ({ button }) => button === "fire");',
    'on("tick", () => seats()[0].vars.itme);',
    'on("tick", () => (seats()[0].vars.drift = "long"));',
    'on("tick", () => (seats()[0].x = 0));',
    'on("tick", () => entity("Kart").x);',
    'on("tick", () => command("pool.spawn", { pool: "shto" }));',
    'on("tick", () => command("car.effect", { entityId: "Kart", name: "a", secnds: 1 }));',
  ];
  assert.deepEqual(refusedOf("karts", wrong.join("\n")), wrong);
});
