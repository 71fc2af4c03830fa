// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these texts are source code
/**
 * Seeded programs in the subset of JavaScript that games are written in. Each is a function's body
 * that shows what it finds with `out(value)`, and may read the frozen `TOP`.
 *
 * In a form, `#n`, `#t`, `#a`, `#o` and `#v` stand for a number, a text, an array, an object and
 * any value; `@n` and the like for a variable; and the other letters for what `FORMS` has.
 * Operators nest without brackets, so a sort is only a leaning, and precedence is tested too.
 */
const words = (text) => text.trim().split(/\s+/);
const lines = (text) => text.trim().split(/\s*\n\s*/);
const calls = (self, names, lists) =>
  words(names).flatMap((name) => lists.map((list) => `${self}.${name}(${list})`));

const LEAVES = {
  n: words(`0 1 2 3 7 10 255 (-0) (-1) (-2.5) 0.1 .5 1.5 2.5 1.005 5. 1e21 1e-7 123456.789 0xff 0b101
    0o17 1_000 2147483648 4294967295 9007199254740993 0.49999999999999994 NaN Infinity (-Infinity)
    Math.PI Math.E Math.LN2 Math.LN10 Math.SQRT2 Math.SQRT1_2 Number.EPSILON Number.MAX_SAFE_INTEGER`),
  t: [
    ...words(String.raw`"" "a" 'b' "ab" "abcabc" "a,b,,c" "0" "1" "10" "-1.50" "1e3" "0x1f" "12px" "."
      "Infinity" "é" "😀x" "\u{1F600}" "\ud83d" "\x41\u0042\n" '\'\0\q' "\u00a0z\ufeff"`),
    '" 7 "',
    '"Hello World"',
  ],
  a: ["[]", "[3, 1, 2]", '["b", "a", 10, 9,]', "[[1, [2]], null, undefined, NaN]", "TOP.list"],
  o: ["({})", "({ a: 1, b: 'x' })", "({ b: 1, 2: 2, a: [3], 1: null })", "TOP.map"],
};
LEAVES.v = ["null", "undefined", "true", "false", ...Object.values(LEAVES).flat()];

const FORMS = {
  i: [...words("0 1 2 3 5 -1 -2 -9 1.7 -0.5 NaN undefined null true"), '"1"', "[2]"],
  j: ["#i", "#i", "#n", "#v"],
  k: [...words(`"a" "b" "c" "0" "01" "1" "-1" "long_name" 0 1 2 1.5 4294967295 null true`), '""'],
  p: words("+ + - * / % & | ^ << >> >>>"),
  q: words("< <= > >= === !=="),
  b: [
    ...["#v #q #v", "#n #q #n", "#t #q #t", "!#v", "#k in #o", "#n in #a", "Object.hasOwn(#o, #k)"],
    ...["(#b && #b || #b)", "Array.isArray(#v)", "Boolean(#v)", "isNaN(#v)", "isFinite(#v)"],
    ...["parseInt === Number.parseInt", "isNaN === Number.isNaN", "Math === Object"],
    ...calls("Number", "isNaN isFinite isInteger", ["#v"]),
    ...calls("#A", "some every", ["#f"]),
    ...calls("#A", "includes", ["#v", "#v, #j"]),
    ...calls("#T", "includes startsWith endsWith", ["#t", "#v, #j"]),
  ],
  n: [
    ...["#n #p #n", "#n #p #n #p #n", "(#v - #v)", "(#v #p #n) * 1", "- #v", "+ #v", "~#v"],
    ...["((#n) ** 2)", "(2 ** 3 ** 2)", "@n++", "--@n", "(@n #p= #n)", "#A.length", "#T.length"],
    ...["Number(#v)", "parseInt(#t)", "parseInt(#t, #i)", "parseInt(#t, 16)", "parseFloat(#v)"],
    ...calls("Math", "abs ceil floor fround round sign sqrt trunc", ["#n", "#v"]),
    ...calls("Math", "min max imul", ["#n, #v", "...#a"]),
    ...calls("#A", "indexOf lastIndexOf", ["#v", "#v, #j"]),
    ...calls("#T", "indexOf lastIndexOf", ["#t", "#t, #j"]),
    ...calls("#A", "findIndex findLastIndex", ["#f"]),
    ...calls("@a", "push unshift", ["#v", "#n, #t"]),
    "#T.charCodeAt(#j)",
  ],
  t: [
    ...["(#t + #v)", "(#v + #t)", "`<${#v}|${#n}>`", "String(#v)", "(typeof #V)", "#A.join()"],
    ...["#A.join(#v)", "#A.toString()", "(+(#n)).toString()", "(+(#n)).toFixed()"],
    ...["(+(#n)).toFixed(2)", "(+(#n)).toFixed(20)", "((#n) | 0).toString(36)", "#T.repeat(2.5)"],
    ...[
      "String.fromCharCode(#n, 65)",
      '"aZ@[`{".toUpperCase()',
      "`aZ${#n}`.slice(0, 4).toLowerCase()",
    ],
    ...calls("#T", "slice substring", ["#j", "#j, #j"]),
    ...calls("#T", "charAt", ["#j"]),
    ...calls("#T", "padStart padEnd", ["#i", "9, #v"]),
    ...calls("#T", "replace replaceAll", ['"a", #v', '"b", "$1$"', '(#t) + "c", #t']),
    ...calls("#T", "trim trimStart trimEnd toString", [""]),
  ],
  a: [
    ...["[#v, #v]", "[#n, ...#a, #t]", "[...#t]", "Array.from(#t)", "Array.from(#a, #f)"],
    "Array.from({ length: #i }, #f)",
    ...calls("Object", "keys values entries", ["#o", "#o", "#a", "#t"]),
    ...calls("#T", "split", ["", "#t", '""', '",", #j']),
    ...calls("#A", "slice", ["", "#j", "#j, #j"]),
    ...calls("#A", "concat", ["#v, #a"]),
    ...calls("#A", "flat", ["", "#j"]),
    ...calls("#A", "map filter flatMap", ["#f", "#f"]),
    ...calls("@a", "splice", ["", "#j", "#j, #j", "#i, #i, #n, #t"]),
    ...calls("@a", "fill", ["#n", "#t, #j, #j"]),
    ...["@a.reverse()", "[...#a].sort()", "@a.sort(#c)", "[...#a].reverse()"],
    ...["#A.toReversed()", "#A.toSorted()", "#A.toSorted(#c)"],
  ],
  o: [
    ...["({ a: #v, [#k]: #v, 1: #v })", "({ ...#v, b: #v, ...#o })", "({ @n, 'c': #v, 0.50: 1, })"],
    ...["Object.assign({}, #o, #v)", "Object.assign(@o, #o)", "Object.freeze({ a: #v })"],
    ...["Object.fromEntries([[#k, #v], [#k]])", "Object.fromEntries(Object.entries(#o))"],
  ],
  v: [
    ...words("#n #n #n #t #t #t #a #a #a #o #o (#b) (#b) #O[#k] #O.a #A[#k] #T[#k] #V?.a #V?.[#k]"),
    ...[
      "(#v && #v)",
      "(#v || #v)",
      "(#v ?? #v)",
      "(#b ? #v : #b ? #v : #v)",
      "(#v, #v)",
      "#v + #v",
    ],
    ...["#O.c?.a.b", "#O.none?.(out(1))", "#V?.length", "(@v = #n)", "(@v ??= #t)", "(@v ||= #n)"],
    ...["(@v &&= #n)", "(@o[#k] = #t)", "(@o.a #p= #n)", "@o[#k]++", "(delete @o[#k])", "@a.pop()"],
    ...["@a.shift()", "#A.at(#j)", "#T.at(#j)", "#A.forEach(#f)", "(#f)(#v, #n)", "@f(...#a)"],
    ...["#A.find(#f)", "#A.findLast(#f)", "#A.reduce(#f, #v)", "[#v, ...#a].reduce(#f)", "@f(#v)"],
    ...["TOP.sum(#i)", "({ m(x) { return [x, #v] } }).m(#v)", "(out(#v), #v)"],
  ],
  c: ["(x, y) => `${x}`.length - `${y}`.length", "(x, y) => (+y > 1) - (+x > 1)"],
  /** Mistakes, which Node throws for or lets pass. */
  e: lines(`#V.a.b
    #V()
    [...#v]
    TOP.list.push(1)
    (TOP.map.a = 2)
    TOP.list[1].pop()
    (Object.freeze(@o).a = 1)
    Object.freeze(@a).reverse()
    (#T.a = 1)
    #A.reduce(#f)
    #A.map(#v)
    #T.repeat(#i)
    (1).toFixed(#j)
    (#k in #V)
    Object.keys(#v)
    Object.fromEntries(#v)
    Array.from(#v)
    (({ a }) => a)(#v)
    (([x]) => x)(#v)
    (() => { const x = () => y, z = x(), y = 1; })()`),
};
for (const sort of "taov") FORMS[sort.toUpperCase()] = [`(#${sort})`];

/** `=n` and the like declare a variable, `#S` is a few statements, and `#L` a loop's body. */
const STATEMENTS = lines(`out(#v)#;
  out(#v)#;
  out(#n)#;
  out(#t)#;
  out(#a)#;
  out(#o)#;
  let =n = #n, =t = #t#;
  let =v#;
  let =a = [...#a]#;
  let =o = { ...#o }#;
  let [=v, , =v = #v, ...=a] = #a#;
  let { a: =v = #v, [#k]: =v, c: [=v] = "xy", ...=o } = #o#;
  let =f = #f#;
  @t += #n#;
  @t = #T.slice(0, 30)#;
  @a[0] = #t#;
  @a[@a.length - 1 & 0] ??= #n#;
  @a.length = 0#;
  ;[@v, @n = #n, @o.b] = [@n, undefined, #t]#;
  ;({ a: @v, b: @o.c = #n } = #o)#;
  @v = @n#!++#!@n#;
  if (#v) { #S }
  if (#b) out(#v); else if (#b) { #S } else out(#v)#;
  if (#b) if (#b) out(1); else out(2)#;
  { #S }
  { out(g(#v))#; function g(x) { if (#b) return#!out(x); #S return #v } }
  { const made = []#; for (let =n = 0, i = 0; i < 3; i++, made.push(() => i)) { made.push(() => [i, @n++])#; #L } out(made.map((f) => f()))#; }
  { const made = []#; for (let =v of #a) { made.push(() => @v)#; #L } out(made.map((f) => f()))#; }
  { for (let =t of #t) { #L } }
  { for (let [=n, =v] of #A.entries()) { #L } }
  { for (let [=t, =v] of Object.entries(#o)) { #L } }
  while (#b) { #L }
  do { #L } while (#b) out(#n)#;
  for (;;) { #L }
  switch (#i) { case 0: #S case #i: out(1)#; break#; default: out(2)#; case "1": case #v: { #S } }
  switch (typeof #V) { case "number": out(#n)#; case "string": { #S } break#; case "object": out(0) }`);

const FUNCTIONS = lines(`(=v) => #V
  (=v, =v = #n) => #V
  (=v = #t, ...=a) => { #S return #v }
  function (=v, =v) { return #b }
  function own(x, =v) { return x === 1 ? own(#n + "") : [x, #v] }
  x => [x, #v]
  () => ({ a: #v })`);

export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function randomProgram(seed) {
  const random = randomSource(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  let visible = words("n0 t0 a0 o0 v0 f0");
  let declared = 0;
  const variable = (sort) => pick(visible.filter((name) => name[0] === sort));

  /** What a form declares is seen after it, or after the first `{` or `=>` that follows a `)`. */
  function expand(form, depth) {
    const pending = [];
    const text = form.replace(/[#@][a-zA-Z;!]|=[ntaovf]\b|\) (?:\{|=>)/g, (mark) => {
      if (mark[0] === "#") return part(mark[1], depth);
      if (mark[0] === "@") return variable(mark[1]);
      if (mark[0] === "=") return pending[pending.push(mark[1] + ++declared) - 1];
      visible.push(...pending.splice(0));
      return mark;
    });
    visible.push(...pending);
    return text;
  }

  function scoped(make) {
    const outer = [...visible];
    const text = make();
    visible = outer;
    return text;
  }

  function statement(depth) {
    const form = pick(STATEMENTS.filter((each) => depth > 0 || !/#[SL]/.test(each)));
    const make = () => expand(form, depth);
    return form.startsWith("let") ? make() : scoped(make);
  }

  function part(sort, depth) {
    if (sort === ";") return pick([";", ";\n", "\n", " // note\n", " /*\n*/ "]);
    if (sort === "!") return "\n";
    if (sort === "S") return scoped(() => `${statement(depth - 2)} ${statement(depth - 2)}`);
    if (sort === "L")
      return expand(
        `if (++turns > 9) break#; #S if (#b) ${pick(["break", "continue"])}#; out(@v)`,
        depth,
      );
    if (sort === "f") return scoped(() => expand(pick(FUNCTIONS), depth - 1));
    if (sort in LEAVES && (depth <= 0 || random() < 0.2))
      return random() < 0.4 ? variable(sort) : pick(LEAVES[sort]);
    if (sort === "v" && random() < 0.01) return part("e", depth);
    return expand(pick(FORMS[sort]), /[ntaob]/.test(sort) || random() < 0.5 ? depth - 1 : depth);
  }

  const body = Array.from({ length: 5 }, () => statement(3)).join(" ");
  return `let turns = 0, n0 = 4, t0 = "tea", a0 = [5, "6", [7]], o0 = { a: 8 }, v0, f0 = (x) => [x];
${body}
out([${visible.filter((name) => name[0] !== "f")}])`;
}
