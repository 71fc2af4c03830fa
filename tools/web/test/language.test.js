/** What a game's script computes, against Node.js. ORACLE_SEEDS=50000 compares more programs. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CAMBER, scratch } from "./harness.js";
import { randomProgram, randomSource } from "./random_programs.js";

const SEEDS = Number(process.env.ORACLE_SEEDS ?? 1500);
const BATCH_BYTES = 100_000;
const END = "end";

/** `out` prints ASCII that tells any two values apart, but for what nests deep or runs long. */
const PRELUDE = `
const TOP = { list: [2, [1], "x"], map: { a: 1, c: { a: {} } }, sum: (n) => n > 0 ? n + TOP.sum(n - 1) : 0 };
const plain = (c) => c > " " && c <= "~" ? c : "\\\\" + c.charCodeAt(0);
function show(v, depth) {
  if (typeof v === "string") return '"' + v.slice(0, 120).split("").map(plain).join("") + '"' + v.length;
  if (typeof v === "function") return "function";
  if (typeof v !== "object" || v === null) return v === 0 && 1 / v < 0 ? "-0" : String(v);
  if (depth > 3) return "deep";
  if (Array.isArray(v)) return "[" + v.map((each) => show(each, depth + 1)) + "]";
  return "{" + Object.keys(v).map((key) => key + ":" + show(v[key], depth + 1)) + "}";
}
const out = (v) => console.log(show(v, 0).slice(0, 900));
`;

function deepFreeze(value) {
  if (typeof value === "object") Object.values(Object.freeze(value)).forEach(deepFreeze);
}

function inNode(body) {
  const printed = [];
  const source = `"use strict";${PRELUDE}deepFreeze(TOP);(() => {${body}\n})()`;
  const run = new Function("console", "deepFreeze", source);
  try {
    run({ log: (line) => printed.push(line) }, deepFreeze);
    printed.push(END);
  } catch {}
  return printed;
}

function camberOn(folder, source, verb, ...flags) {
  const scene = { Match: { components: { Game: { script: "game.js" } } } };
  writeFileSync(join(folder, "game.json"), JSON.stringify(scene));
  writeFileSync(join(folder, "game.js"), source);
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
  const run = spawnSync(CAMBER, [verb, "game.json", ...flags], options);
  assert.equal(run.signal, null, run.stderr);
  return run;
}

/** Runs one body in each tick. Gives what each has printed, and its error. */
function inCamber(folder, bodies) {
  const source = `${PRELUDE}const ALL = [${bodies.map((body) => `() => {${body}\n}`)}];
    on("tick", () => { ALL[tick - 1](); console.log("${END}") });
    on("game.error", ({ message }) => console.log("error", message));`;
  const { stderr } = camberOn(folder, source, "run", "--ticks", `${bodies.length}`);
  const results = bodies.map(() => ({ printed: [] }));
  assert.match(stderr, /^tick 1: /m);
  for (const [, tick, line] of stderr.matchAll(/^tick (\d+): game\.js:\d+: (.*)$/gm))
    if (line.startsWith("error ")) results[tick - 1].error = line;
    else results[tick - 1].printed.push(line);
  return results;
}

/** Each body, with what Node.js has printed as `wanted`. */
function* inBoth(t, bodies) {
  const folder = scratch(t);
  for (let from = 0, to = 0; from < bodies.length; from = to) {
    for (let size = 0; to < bodies.length && size < BATCH_BYTES; ) size += bodies[to++].length + 12;
    for (const [i, result] of inCamber(folder, bodies.slice(from, to)).entries())
      yield { ...result, body: bodies[from + i], wanted: inNode(bodies[from + i]) };
  }
}

test("random programs print what they do in Node.js, and fail where they do there", (t) => {
  const bodies = Array.from({ length: SEEDS }, (_, seed) => randomProgram(seed));
  const refusals = [];
  let thrown = 0;
  for (const { body, wanted, printed, error } of inBoth(t, bodies)) {
    const refused = error && (wanted.at(-1) === END || printed.length < wanted.length);
    const expected = refused ? wanted.slice(0, printed.length) : wanted;
    const at = [...printed, ""].findIndex((line, i) => line !== (expected[i] ?? ""));
    assert.equal(at, -1, `${body}\nprints ${printed[at]} for ${expected[at]} (line ${at + 1})`);
    if (refused) refusals.push(error);
    thrown += wanted.at(-1) !== END;
  }
  t.diagnostic(`of ${SEEDS}, Node.js throws in ${thrown} and Camber refuses ${refusals.length}`);
  assert.ok(refusals.length < SEEDS / 100, [...new Set(refusals)].join("\n"));
  assert.ok(thrown > SEEDS / 100 && thrown < SEEDS / 4, `${thrown} throw`);
});

test("numbers of every size are written, read and divided as in Node.js", (t) => {
  const random = randomSource(1);
  const any = () =>
    (random() - 0.5) * 2 ** Math.floor((random() - 0.5) * (random() < 0.2 ? 2040 : 140));
  const bodies = Array.from({ length: SEEDS }, () => {
    const [x, places] = [any(), Math.floor(random() * 30)];
    return `out([${x}, (${x}).toFixed(${places}), +"${x.toPrecision(1 + places)}", ${x} % ${any()},
      ${x} | 0, Math.fround(${x}), Math.round(${x})])`;
  });
  for (const { body, wanted, printed } of inBoth(t, bodies))
    assert.deepEqual(printed, wanted, body);
});

test("Math's own functions are within the last digits of Node's, with the same special cases", (t) => {
  const random = randomSource(2);
  const special = [
    "0",
    "-0",
    "1",
    "-1",
    "0.5",
    "2",
    "-3",
    "1e-310",
    "NaN",
    "Infinity",
    "-Infinity",
  ];
  const any = () => (random() - 0.4) * 10 ** Math.floor(random() * 8 - 3);
  const singles = [...special, ...Array.from({ length: 100 }, any)];
  const pairs = special.flatMap((x) => special.map((y) => `${x}, ${y}`));
  pairs.push(...Array.from({ length: 200 }, () => `${any()}, ${any()}`));
  const each = (names, lists) =>
    names.split(" ").flatMap((name) => lists.map((list) => `out(Math.${name}(${list}))`));
  const bodies = [
    ...each("acos asin atan cbrt cos exp log log10 log2 sin tan", singles),
    ...each("atan2 hypot pow", pairs),
    ...pairs.map((pair) => `const [x, y] = [${pair}]; out(x ** y)`),
  ];
  for (const { body, wanted, printed } of inBoth(t, bodies))
    assert.ok(
      printed[0] === wanted[0] || Math.abs(printed[0] / wanted[0] - 1) < 2e-15,
      `${body} gives ${printed[0]} for ${wanted[0]}`,
    );
});

test("nothing that JavaScript's prototypes have reads as undefined, and all else does", (t) => {
  const values = ["true", "1.5", '"ab"', "[1]", "{}"];
  const prototypes = [Boolean, Number, String, Array, Object].map((each) => each.prototype);
  const names = new Set([
    "other",
    "su",
    "with ",
    ...prototypes.flatMap(Object.getOwnPropertyNames),
  ]);
  const bodies = values.flatMap((value) => [...names].map((name) => `out((${value})["${name}"])`));
  for (const { body, wanted, printed, error } of inBoth(t, bodies))
    if (wanted[0] === "function" || body.includes("__proto__"))
      assert.match(error, /cannot read/, body);
    else assert.deepEqual(printed, wanted, body);
});

test("what has no equal in a script is an error when it runs", (t) => {
  const cases = {
    "const a = []; a[1] = 1": /hole/,
    "const a = [1]; a.length = 2": /cannot set "length"/,
    "out({ toString: () => 'a' } + '')": /cannot stand for/,
    "out(out + '')": /cannot stand for/,
    "out('é'.toUpperCase())": /ASCII/,
    "out('a'.replace('a', '$&'))": /split and join/,
    "out({}[{}])": /a key must be/,
    "out(Math.sin(1e16))": /angle/,
    "out((0.5).toString(2))": /whole number/,
    "out({ __proto__: null })": /__proto__/,
    "const a = []; a.push(a); out(a.join())": /too deep/,
  };
  for (const { body, error } of inBoth(t, Object.keys(cases)))
    assert.match(error, cases[body], body);
});

/** `§` marks the place that the message must give. */
const OUTSIDE = [
  ["§var a = 1", '"const" or "let"'],
  ["§let a = 1", "Vars"],
  ["1 §== 1", '"==="'],
  ["1 §!= 1", '"!=="'],
  ["§class A {}", "plain objects"],
  ["const a = §new Array(3)", "use [] or {}"],
  ["const f = () => §this", "as an argument"],
  ["[] §instanceof Array", "Array.isArray"],
  ["for (§const k in {}) {}", "Object.keys"],
  ["§outer: for (;;) {}", '"return"'],
  ["const o = { §get a() {} }", "plain function"],
  ["const r = §/a/", "includes"],
  ["§async function f() {}", "after()"],
  ["§await 1", "after()"],
  ["function§* f() {}", "return an array"],
  ["§try {} catch {}", '"if"'],
  ["§throw 1", "return early"],
  ['§import a from "a"', "one file"],
  ["§export const a = 1", "leave it out"],
  ["§void 0", '"undefined"'],
  ["§with ({}) {}", "name the object"],
  ["§debugger", "console.log"],
  ["§Date.now()", "`seconds`"],
  ["§setTimeout(() => {})", "after()"],
  ["§JSON.stringify(1)", "emit()"],
  ["§globalThis", "its world"],
  ["§Array(3)", "Array.from"],
  ["Math.§flor(1)", '"floor"'],
  ["[].§reduceRight(() => 0)", "nearest known name"],
  ["String§`a`", "tagged templates"],
  ["const a = §1n", "no number"],
  ["const a = §010", "leave it out"],
  ["const a = [1, §, 2]", "expected a value"],
  ["const §é = 1", "A to Z"],
  ["function f() { return §arguments }", "expected a name"],
  ['§eval("1")', "expected a name"],
  ["1 ?? 2 §|| 3", "brackets"],
  ["§-1 ** 2", "brackets"],
  ["const a = 1; §a = 2", "Vars"],
  ["Math.§PI = 3", "cannot be changed"],
  ["[Math.§PI] = [3]", "cannot be changed"],
  ["({ a: road.§length } = {})", "cannot be changed"],
];

test("what is outside the subset is refused at load, with its place and what to write", (t) => {
  const folder = scratch(t);
  const wrong = OUTSIDE.flatMap(([marked, advice]) => {
    const { status, stderr } = camberOn(folder, `\n${marked.replace("§", "")}`, "check");
    const place = new RegExp(`(line 2, column |:2:)${marked.indexOf("§") + 1}:`);
    return status && place.test(stderr) && stderr.includes(advice) ? [] : [`${marked}: ${stderr}`];
  });
  assert.deepEqual(wrong, []);
});
