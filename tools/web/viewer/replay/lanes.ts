/** Draws telemetry as rows: a line for each number, and labelled bands for each kind of state. */
import type { Telemetry } from "camber-client";
import { h, percent } from "../dom.js";
import { rounded } from "../format.js";

type Numbers = Telemetry["numbers"][number];
type States = Telemetry["states"];

export interface Lane {
  label: string;
  /** Of the series, for its colour. */
  group: string;
  plot: Element;
  /** The value in a sample. */
  read(sample: number): string;
}

const SVG = "http://www.w3.org/2000/svg";
const LABELS: Record<string, string> = {
  "car speed": "speed (m/s)",
  "network roundTripMs": "round trip (ms)",
  "network lateInputs": "late inputs",
};
/** These come first, even when there is nothing in them. The car's own variables follow. */
const LEADING = [
  "input throttle",
  "input brake",
  "input steer",
  "input buttons",
  "car speed",
  "car surface",
  "handling grip",
  "network roundTripMs",
  "network lateInputs",
];
/** What a lane reads where it has no state. */
const RESTING: Record<string, string> = { "input buttons": "none", "car surface": "road" };
/** These are drawn to at least this scale, so that a small value looks small. */
const FULL_SCALES: Record<string, number[]> = {
  "input throttle": [1],
  "input brake": [1],
  "input steer": [-1, 1],
  "handling grip": [1],
  "network roundTripMs": [200],
};

/** Each stretch of samples for which `holds` is true, as [first, end). */
function stretches(length: number, holds: (sample: number) => boolean): [number, number][] {
  const found: [number, number][] = [];
  for (let i = 0; i < length; i++) {
    const last = found.at(-1);
    if (!holds(i)) continue;
    if (last?.[1] === i) last[1]++;
    else found.push([i, i + 1]);
  }
  return found;
}

function svg(tag: string, attributes: Record<string, string>): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** A band from the lows to the highs, over a fill from zero. */
function numberPlot({ low, high }: Numbers, scale: number[] = []): Element {
  const values = [0, ...scale, ...low, ...high].filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const y = (value?: number | null): string =>
    ((most - (value ?? 0)) / (most - least) || Number(most === least)).toFixed(3);
  const known = stretches(low.length, (i) => low[i] !== null);
  const outline = (top: (i: number) => number, bottom: (i: number) => number): string =>
    known
      .map(([first, end]) => {
        const samples = Array.from({ length: end - first }, (_, i) => first + i);
        const there = samples.map((i) => `V${y(top(i))}H${i + 1}`);
        const back = samples.reverse().map((i) => `V${y(bottom(i))}H${i}`);
        return `M${first} ${y(top(first))}${there.join("")}${back.join("")}Z`;
      })
      .join("");
  const [lowAt, highAt] = [(i: number) => low[i] ?? 0, (i: number) => high[i] ?? 0];
  const plot = svg("svg", { viewBox: `0 0 ${low.length} 1`, preserveAspectRatio: "none" });
  const fill = outline(
    (i) => Math.max(highAt(i), 0),
    (i) => Math.min(lowAt(i), 0),
  );
  plot.append(svg("path", { class: "fill", d: fill }), svg("path", { d: outline(highAt, lowAt) }));
  return plot;
}

function readNumber({ low, high }: Numbers, sample: number): string {
  const [least, most] = [low[sample], high[sample]];
  if (typeof least !== "number" || typeof most !== "number") return "–";
  return [...new Set([rounded(least), rounded(most)])].join(" to ");
}

function statePlot(states: States): Element {
  const bands = states.flatMap(({ text, on }) =>
    stretches(on.length, (i) => on[i] === true).map(([first, end]) => {
      const band = h("i", { title: text }, text);
      band.style.left = percent(first / on.length);
      band.style.width = percent((end - first) / on.length);
      return band;
    }),
  );
  return h("div", "bands", ...bands);
}

/** Those that may hold at once would hide each other in one lane. */
function needLanes(key: string, states: States): boolean {
  const overlap = (_: boolean, i: number) => states.filter(({ on }) => on[i]).length > 1;
  if (key === "car surface") return states[0]?.on.some(overlap) ?? false;
  return states.length > 0 && (key === "input buttons" || key === "car effects");
}

export function lanesOf({ numbers, states }: Telemetry): Lane[] {
  const keyOf = ({ group, name }: { group: string; name: string }): string => `${group} ${name}`;
  const all = [...numbers, ...states];
  const last = (each: { group: string }): number => Number(each.group === "handling");
  const keys = new Set([...LEADING, ...all.sort((a, b) => last(a) - last(b)).map(keyOf)]);
  return [...keys].flatMap((key): Lane | Lane[] => {
    const group = key.slice(0, key.indexOf(" "));
    const label = LABELS[key] ?? key.slice(group.length + 1);
    const number = numbers.find((each) => keyOf(each) === key);
    if (number)
      return {
        label,
        group,
        plot: numberPlot(number, FULL_SCALES[key]),
        read: (i) => readNumber(number, i),
      };
    const own = states.filter((each) => keyOf(each) === key);
    if (needLanes(key, own))
      return own.map((state) => ({
        label: state.text,
        group,
        plot: statePlot([state]),
        read: (i) => (state.on[i] ? "on" : "–"),
      }));
    const read = (i: number): string =>
      own.flatMap(({ text, on }) => (on[i] ? text : [])).join(", ") || (RESTING[key] ?? "–");
    return { label, group, plot: statePlot(own), read };
  });
}
