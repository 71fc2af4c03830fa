/** What tsc makes of a game's use of the package. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { ROOT } from "./harness.js";

const RIGHT = [
  'client.on("race.over", ({ reason }) => reason === "timeLimit");',
  'client.on("race.lap", ({ seconds, entityId }) => seconds.toFixed(2) + entityId.trim());',
  'client.on("roadSpawner.spawned", ({ along }) => along?.toFixed());',
  'client.on("surfacePatch.entered", (event) => keep(event));',
  'client.on("pool.acquired", ({ colour }) => colour);',
  'client.on("lobby", ({ players }) => players.length);',
  'client.on("said", ({ text }) => text.trim());',
  'client.next({ seed: "random", grid: "reversed", bots: "fill" });',
  'client.kick({ account: "u-17" }, 60);',
  'client.emit("race.start");',
  'client.emit("roadSpawner.clear");',
  'client.emit("entity.move", { entityId: "Car", z: 5, tick: 600 });',
  'client.emit("pool.spawn", { pool: "traffic", colour: "red" });',
];

const WRONG = [
  'client.on("race.ovr", () => {});',
  'client.on("race.lap", ({ secnds }) => secnds);',
  'client.on("race.lap", ({ seconds }) => seconds.trim());',
  'client.on("race.over", ({ reason }) => reason === "bored");',
  'client.on("roadSpawner.spawned", ({ along }) => along.toFixed());',
  "client.next({ seats: 4 });",
  'client.leaderboard({ by: "laps" });',
  'client.emit("race.strat");',
  'client.emit("race.start", { now: true });',
  'client.emit("entity.move");',
  'client.emit("entity.move", { z: 5 });',
  'client.emit("entity.move", { entityId: "Car", zed: 5 });',
  'client.emit("roadSpawner.spawning.set", { spawning: "no" });',
];

test("right uses of events and commands compile, and each wrong one does not", () => {
  const lines = [
    'import type { Client, WorldEvent } from "camber-client";',
    "declare const client: Client, keep: (event: WorldEvent) => void;",
    ...RIGHT,
    ...WRONG,
  ];
  const game = join(ROOT, "tools/web/test/game.ts");
  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => (path === game ? lines.join("\n") : readFile(path));
  const refused = ts
    .getPreEmitDiagnostics(ts.createProgram([game], options, host))
    .map(({ file, start, messageText }) =>
      file?.fileName === game ? lines[file.getLineAndCharacterOfPosition(start).line] : messageText,
    );
  assert.deepEqual([...new Set(refused)], WRONG);
});
