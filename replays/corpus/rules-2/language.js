/* All of the language. Each tick has one case, whose value is emitted. The case is then repeated
   until the tick's work or memory is used up, so that `rounds` pins what it is charged. */
const SHARED = { list: [1, 2], deep: { n: 1 } };
const counter = (() => { let n = 0; return () => ++n; })();
const WORDS = ["pear", "Apple", "fig", "10", "9"];

function factorial(n) { return n < 2 ? 1 : n * factorial(n - 1); }
function nest(depth) { let all = []; while (depth--) all = [all]; return all; }
function kind(x) {
  let said = "";
  switch (x) {
    case 1: said += "one";
    case "two": { const more = "two"; said += more; break; }
    default: said += "other";
    case null: return `${said}!`;
  }
  switch (x) { case 5: return "five"; }
  return said;
}

const VALUES = [
  () => [0x1f, 0b101, 0o17, 1_000, 1e3, 1.5e-7, 2E+2, .5, 5., 0.1 + 0.2, 1e21, -1e-7, 2 ** 53, 5e-324],
  () => [1.7976931348623157e308, 9007199254740993, 123456789012345678901234567890, 2.2250738585072011e-308, 0.99999999999999999, 1e400, 1e-400, 4.35, 1 / 3, 1e23, 8.41e21, 0.000001, 99.99999999999999],
  () => [Number(`1.${"0".repeat(900)}1`), Number("2.4703282292062328e-324"), Number("3.14159265358979323846264e-200"), Number("7.2057594037927933e16"), Number("6.62607015e-34"), Number("1.234567890123456789e250")],
  () => ["a\tb\n", '\x41\u0042\u{1F3C1}\0\q', "ż€🏁", "one \
two", `a${1}b${[2, 3]}${`${null}`}`, "\ud83c", "🏁".length],
  () => [5 & 3, 5 | 3, 5 ^ 3, ~5, -7 >> 1, -7 >>> 28, 1 << 31, NaN | 0, 2 ** 40 | 0, -1.9 | 0, 7 % -3, -7.5 % 2, 1e20 % 7, Infinity % 2, 1 % 0, 3 % Infinity],
  () => [2 ** 0.5, (-8) ** 3, (-8) ** 0.5, 0 ** -1, 1 ** Infinity, 0.5 ** Infinity, 2 ** 1100, 2 ** -1070, 2 ** -1200, 7 ** 0, (-0) ** 3, Infinity ** -2, 10 ** 15],
  () => [1 + "2", "3" * "4", [] + [], [1] + 1, {} + "", true + 1, null + 1, undefined + 1, "a" < "b", "b" <= "a", "ab" > "a", "2" >= 10, +" 12 ", -"x", +"", +"0x1f", +"-Infinity", +"1e", +"+.5"],
  () => [typeof 1, typeof "", typeof null, typeof undefined, typeof kind, typeof Math, typeof Object, typeof Math.abs, typeof [], !0, (1, 2), parseInt === Number.parseInt, Math.min === Math.max],
  () => ["list" in SHARED, 1 in WORDS, "toString" in SHARED === true, Object.hasOwn(SHARED, "x"), SHARED.none?.x.y, SHARED.none?.(), null ?? 3, WORDS[9], WORDS["1"], WORDS.none, "abc"[1], "abc".length, "abc".none, (5).none, WORDS[1.5], SHARED[null]],
  () => { const o = { b: 1, 2: 1, a: 2, 1: 3, 10: 0, 5: 1, [`k${1}`]: 4, b: 5, twice(n) { return 2 * n; } }; delete o.a; delete o.none; o[3] = o.twice(2); return [Object.keys(o), o.b]; },
  () => { let a = 1, b = null, c = 0; a += 2; a **= 2; a <<= 1; b ??= 4; b ||= 5; c &&= 6; c ||= 7; a--; [a, b] = [b, a]; ({ c } = { c: c + 1 }); const o = { n: 1 }; o.n++; o.m ??= 2; o.n ||= 9; return [a, b, c, o.n, o.m]; },
  () => { const [a, , b = 5, ...rest] = [1, 2, undefined, 4, 5]; const { list: [first], deep: { n }, none = 6, ...others } = { ...SHARED, z: 1, ...null, ..."hi", ...[7] }; return [a, b, rest, first, n, none, Object.entries(others), [..."a🏁"], Math.max(...rest)]; },
  () => { const all = []; let i; for (i = 0; i < 6; i++) { if (i === 1) continue; if (i === 4) break; all.push(i); } for (; i < 6; ) i++; do i--; while (i > 3); while (true) { if (++i > 5) break; } for (const [at, word] of WORDS.entries()) { if (at > 2) break; all.push(word); } for (const c of "x🏁") all.push(c); return [all, i]; },
  () => { const made = []; for (let i = 0; i < 3; i++) made.push(() => () => i + i); const f = function again(n, ...rest) { return n ? again(n - 1, n, ...rest) : rest; }; const first = (list) => { for (const x of list) { for (let i = 0; ; i++) return x; } }; return [made.map((g) => g()()), f(3), factorial(10), first([4]), ((a, b = a + 1) => b)(1), (x => x)(2), (function () { return 3; })()]; },
  () => [kind(1), kind("two"), kind(7), kind(null)],
  () => { const a = [3, 1, 2]; return [a.at(-1), a.at(5), a.slice(1), a.slice(-2, -1), a.concat([4, [5]], 6), [1, [2, [3, [4]]]].flat(2), a.flatMap((x) => [x, x]), a.join("-"), [null, undefined, 1].join(), a.toString(), a.indexOf(2), a.lastIndexOf(3), a.includes(NaN), [NaN].includes(NaN), a.indexOf(3, 1), a.lastIndexOf(2, -2)]; },
  () => { const a = [3, 1, 2]; return [a.push(4, 5), a.pop(), a.shift(), a.unshift(0), a.splice(1, 2, 7, 8, 9), a.splice(4), a.fill(6, 1, 2), [].pop(), a.toReversed(), a.reverse(), (a[a.length] = 1), (a[0] = 2), (a.length = 2), a]; },
  () => [WORDS.toSorted(), [3, undefined, 20, 1].sort(), [3, 20, 1, 7, 1].sort((a, b) => a - b), WORDS.find((w) => w > "g"), WORDS.findIndex((w) => w === "fig"), WORDS.findLast((w) => w > "a"), WORDS.findLastIndex(() => false), WORDS.every((w) => w), WORDS.some((w) => !w), WORDS.filter((w, i) => i % 2), WORDS.reduce((a, b) => a + b), [1, 2, 3].map((x, i, a) => (i === 0 && a.push(9), x)), [1, 2, 3].filter((x, i, a) => a.pop()), [1, 2, 3].forEach(() => 0)],
  () => { const t = " Camber, racing "; return [t.at(-2), t.at(99), t.charAt(1), t.charAt(99), t.charCodeAt(1), t.charCodeAt(99), t.slice(1, -1), t.substring(7, 1), t.indexOf("a"), t.indexOf("z"), t.lastIndexOf("a"), t.lastIndexOf("a", 4), t.includes("rac"), t.startsWith("C", 1), t.endsWith("g "), t.endsWith("longer than the text itself"), t.toString()]; },
  () => { const t = " Camber, racing "; return [t.split(","), t.split("", 3), t.split(), t.split("a", 1), t.replace("a", "o"), t.replaceAll("a", "$"), t.trim(), t.trimStart(), t.trimEnd(), "ab".repeat(3), "7".padStart(3, "0"), "7".padEnd(3), "7".padEnd(3, ""), t.toUpperCase(), t.toLowerCase(), String.fromCharCode(67, 97)]; },
  () => [(1.005).toFixed(2), (2.5).toFixed(), (-0.0004).toFixed(3), (999.999).toFixed(1), (1e21).toFixed(2), (0).toFixed(1), (255).toString(16), (-5).toString(2), (0.5).toString(), String(NaN), String(-Infinity), String(), String(true), Number(), Number(null), Number([5]), Boolean(""), parseInt("12px"), parseInt("-0xff"), parseInt("z", 36), parseInt("1", 1), parseInt("x"), parseFloat(" 1.5e3m"), parseFloat("x")],
  () => [isNaN("x"), Number.isNaN("x"), isFinite("5"), Number.isFinite(1 / 0), Number.isInteger(5), Number.isInteger(5.5), Number.EPSILON, Array.isArray([]), Array.from("ab"), Array.from({ length: 3 }, (_, i) => i * i), Array.from([1, 2], (x) => -x), Object.values(SHARED.deep), Object.keys("ab"), Object.keys(5), Object.entries(Object.fromEntries([["a", 1]])), Object.entries(Object.assign({ a: 1 }, null, { b: 2 })), Object.freeze([1]), Object.freeze({ a: 1 }).a, Object.freeze(1)],
  () => [-2.5, -0, 0.5, 2.5, 1e10, NaN, Infinity].map((x) => [Math.abs(x), Math.floor(x), Math.ceil(x), Math.round(x), Math.trunc(x), Math.sign(x), Math.sqrt(x), Math.fround(x / 3)]),
  () => [-2, -0.5, 0, 1e-310, 0.3, 1, 8, 1000, Infinity, NaN].map((x) => [Math.exp(x), Math.log(x), Math.log2(x), Math.log10(x), Math.cbrt(x), Math.pow(x, 1.5)]),
  () => [-2, -0.5, 0, 0.3, 1, 8, 1e9, Infinity, NaN].map((x) => [Math.sin(x), Math.cos(x), Math.tan(x), Math.asin(x), Math.acos(x), Math.atan(x), Math.atan2(x, -x), Math.atan2(x, x)]),
  () => { const M = Math; return [Math.hypot(3, 4, 12), Math.hypot(), Math.imul(0xffffffff, 5), Math.min(), Math.max(1, NaN), Math.min(0, -0), Math.random(), M.PI, M["floor"](2.5), M.PI]; },
  () => { const [] = [1]; return [`${{ a: 1 }}`, Array.from({ length: 1, 0: "a" }), (0.5).toFixed(3), WORDS[0] ?.5 : 1, Number("1e-330"), Number("2e-324"), Number(`0.${"0".repeat(323)}3`), 5e-324 + ""]; },
];

const any = (x) => x; // hides a mistake from the loader
const FAULTS = [
  () => any(null).x, () => any(undefined)[0], () => { any(5).x = 1; }, () => { any(null).x = 1; }, () => SHARED[any([])],
  () => any(WORDS).map, () => any(SHARED).toString, () => any("a").constructor, () => any(Math).none, () => any(kind).name,
  () => any(5)(), () => any(WORDS)[any("none")](), () => any(SHARED).list(), () => { delete any(WORDS)[0]; }, () => "a" in any("abc"),
  () => Object.keys(any(null)), () => Object.keys(kind), () => [...any(5)], () => { for (const x of any(5)) return x; },
  () => { for (const x of any(SHARED).entries()) return x; }, () => { const { a } = any(null); return a; }, () => { const [a] = any(1); return a; },
  () => { SHARED.deep.n = 2; }, () => SHARED.list.push(3), () => { delete SHARED.deep; }, () => counter(),
  () => { Object.freeze([1])[0] = 2; }, () => { Object.freeze({ a: 1 }).b = 2; }, () => Object.freeze([2, 1]).reverse(), () => Object.freeze([2, 1]).sort(),
  () => { const a = []; a[2] = 1; }, () => { const a = []; a.length = 2; }, () => { const a = []; a.name = 2; }, () => { const o = {}; o[any("__proto__")] = 1; },
  () => { const read = () => late; read(); const late = 1; }, () => { const write = () => { late = 2; }; write(); let late = 1; },
  () => `${kind}`, () => `${{ toString: 1 }}`, () => `${nest(400)}`, () => nest(400).flat(Infinity), () => parseInt("9".repeat(20)),
  () => [1].map(any(2)), () => [1].sort(any(2)), () => [].reduce((a) => a), () => Array.from([], any(1)), () => Object.fromEntries([1]), () => Object.assign(any(1), {}),
  () => [1, 2, 3].map((x, i, a) => a.pop()), () => Math.sin(1e16), () => "a".replace("", "b"), () => "a".replace("a", "$&"), () => "a".repeat(-1), () => "ż".toUpperCase(),
  () => (1).toFixed(200), () => (1.5).toString(2), () => "a".repeat(1e9), () => Array.from({ length: 1e6 }), () => factorial(1e6),
  () => any(null)["a key that is a good deal longer than any name is allowed to be, ż€🏁"],
  () => { const wide = (...all) => wide(...all); return wide(...Array.from({ length: 200 })); },
  () => { const all = []; for (;;) all.push({}); }, () => { const all = []; for (;;) all.push(1); }, () => { const all = {}; for (let i = 0; ; i++) all[`k${i}`] = i; },
  () => { for (let i = any(null).x; ; ); }, () => "a".indexOf(kind), () => "a".split(kind), () => { for (;;) (1e20).toFixed(9); }, () => { const big = Object.assign({}, Array.from({ length: 90 })); for (;;) +big; },
  () => { for (;;) for (const x of WORDS) any(() => x); }, () => { for (;;) for (let x = 0; x < 1; x++) any(() => x); }, () => { any([1, 2, 3, 4, 5]); for (;;) for (const x of "") any(() => x); },
  () => { for (;;) switch (1) { case 0: const x = 1, y = 2, z = 3; any(() => x + y + z); } },
  () => { let f = null; for (;;) { const g = f; f = () => g; } },
];

on("tick", () => {
  if (tick <= VALUES.length) emit("value", VALUES[tick - 1]().map((one) => `${one}`));
  else emit("unfailed", `${FAULTS[tick - 1 - VALUES.length]?.()}`);
});

on("tick", () => {
  const { vars } = entity("Match");
  for (vars.rounds = 0; tick <= VALUES.length; vars.rounds++) VALUES[tick - 1]();
});
