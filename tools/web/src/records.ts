/** What a server has stored, and the questions about it: see docs/results.md. */
import type { Clock, Data, Mark, Results } from "./protocol.js";

/** `2026-03-14`, `2026-03-14T09:26:53Z`, an age such as `24h`, or seconds since 1970. */
export type Time = string | number;

export interface RunInfo {
  run: string;
  /** The run that this one took over from. */
  parent: string | null;
  parentTick: number | null;
  startedAt: string;
  endedAt: string | null;
  room: string | null;
  scene: string | null;
  seed: number;
  drivers: string[];
  marks: Mark[];
  /** Its first and last ticks. */
  from: number;
  to: number;
  ticks: number;
  tickRate: number;
  hash: string;
  state: "recording" | "finished" | "interrupted";
  /** How its race went; null without one. */
  outcome:
    | "waiting"
    | "racing"
    | "complete"
    | "abandoned"
    | "restarted"
    | "stopped"
    | "interrupted"
    | "unstarted"
    | null;
  /** Only its results and laps are left, so it cannot be played. */
  pruned: boolean;
  rules: number;
  clock: Clock | null;
  /** A command from outside changed the world. */
  tuned: boolean;
  /** It opened from a saved state. */
  restored: boolean;
  label: string | null;
  data?: Data | null;
  board: string | null;
  /** As a filter's `before`, it gives the runs that started earlier. */
  cursor: string;
  results: Results["results"];
}

export interface RunResults extends Pick<RunInfo, "run" | "state" | "outcome" | "pruned"> {
  results: Results["results"];
  laps: {
    car: string;
    name: string | null;
    account: string | null;
    lap: number;
    tick: number;
    seconds: number;
  }[];
}

/** Some of a run's ticks: those around a mark, or else all, but for an end that is given. */
export type Clip = { mark?: number; from?: number; to?: number };

export interface DriverChange {
  tick: number;
  car: string;
  change: "joined" | "disconnected" | "resumed" | "left";
  name: string | null;
  account: string | null;
  bot: boolean;
}

/** Nothing between these two ticks can be played. */
export interface Damage {
  from: number;
  to: number;
  trouble: string;
}

/** Sample i of each series covers `every` ticks from `from + i * every`. */
export interface Telemetry {
  car: string;
  from: number;
  to: number;
  every: number;
  /** The least and the most that each was, or null where the recording does not say. */
  numbers: { group: string; name: string; low: (number | null)[]; high: (number | null)[] }[];
  /** Whether `name` had the value `text` at all, as `buttons` may have `handbrake`. */
  states: { group: string; name: string; text: string; on: boolean[] }[];
  /** There were too many series for all to be here. */
  truncated: boolean;
}

/** `a` is the run's, and `b` the client's. */
export interface Diff {
  same: boolean;
  tick: number;
  hashA: string;
  hashB: string;
  count: number;
  differences: { entity: string; field: string; a: unknown; b: unknown }[];
}

export type RunFilter = {
  run?: string;
  room?: string;
  scene?: string;
  label?: string;
  account?: string;
  /** A part of a driver's name, or an account. */
  driver?: string;
  /** A part of its id, room, scene or label, of a driver's name, or of a mark's note. */
  search?: string;
  since?: Time;
  until?: Time;
  before?: string;
  limit?: number;
};

type OfItsRun = "run" | "room" | "scene" | "seed" | "rules" | "clock" | "board" | "label" | "tuned";

/** A race that started, and is over. */
export interface Match extends Pick<RunInfo, OfItsRun | "restored" | "outcome" | "results"> {
  /** Store it with what you make of the match. */
  cursor: string;
  data: Data | null;
  startedAt: string;
  endedAt: string;
}

export type FeedQuery = { after?: string; limit?: number; waitSeconds?: number };

export interface FeedPage {
  matches: Match[];
  next: string;
  more: boolean;
}

export type BoardQuery = {
  board?: string;
  /** These three are in place of `board`. */
  scene?: string;
  seed?: number;
  rules?: number;
  class?: string;
  by?: "lap" | "race";
  since?: Time;
  until?: Time;
  offset?: number;
  limit?: number;
  around?: "me";
  /** Who `me` is. */
  account?: string;
  name?: string;
};

export interface BoardEntry {
  rank: number;
  name: string | null;
  account: string | null;
  seconds: number;
  setAt: string;
  run: string;
  car: string;
  /** Null for a race time. */
  lap: number | null;
  from: number;
  to: number;
  /** Its ticks have gone, so it has no ghost. */
  pruned: boolean;
  /** Names it to `ghost`. */
  entry: string;
}

export interface Leaderboard {
  board: string;
  class: string;
  by: "lap" | "race";
  classes: string[];
  total: number;
  offset: number;
  entries: BoardEntry[];
  me: BoardEntry | null;
}

/** As the server sends it. */
export interface GhostData
  extends Pick<BoardEntry, "entry" | "run" | "car" | "name" | "lap" | "seconds" | "from" | "to">,
    Pick<Leaderboard, "board" | "class" | "by">,
    Record<"xCm" | "yCm" | "zCm" | "yawMrad" | "distanceCm" | "jumps", number[]> {}
