/** What a backend or a director asks of a room or the server: see docs/matches.md. */
import type { Commands } from "./catalogue.js";
import type { Create, Data, Lobby, Role, Spectator } from "./protocol.js";

/** The keys of a command, which may be left out if each of them may. */
export type Payload<Name extends keyof Commands, Keys = Commands[Name] & { tick?: number }> =
  Partial<Keys> extends Keys ? [payload?: Keys] : [payload: Keys];

type Fixed = "seats" | "clock" | "record" | "rules" | "stallSeconds" | "replay";

/** What is left out stays as it was. */
export interface Change extends Omit<Create, Fixed> {
  /** A list has accounts, cars' ids, or the names of those with no account. */
  grid?: "results" | "reversed" | string[];
}

/** A lockstep or playback room has no `phase`. */
export interface Roster extends Partial<Pick<Lobby, "phase" | "startsIn" | "terms">> {
  room: string;
  run: string | null;
  scene: string;
  seed: number;
  board?: string;
  seats: number;
  /** These two are only for a director, or a token with `runs`. */
  label?: string | null;
  data?: Data | null;
  tick: number;
  players: Lobby["players"];
  spectators: Spectator[];
}

/** A car's id alone will do too. */
export type Target = string | { car: string } | { client: number } | { account: string };

export interface SayOptions {
  /** Your own word, such as `emote`. */
  kind?: string;
  /** The id of the one car whose driver gets it. */
  to?: string;
}

export interface Said {
  type: "said";
  kind: string;
  /** Show it as text, never as HTML. */
  text: string;
  car: string | null;
  name: string | null;
  account: string | null;
  role: Role;
  client: number | null;
}

export interface Queue {
  match: string;
  /** How many drivers are in its rooms that have yet to start. */
  waiting: number;
  /** Without an inline scene. */
  create: Create;
}

export interface Bar {
  account: string;
  /** That are left. */
  seconds: number;
}

export function kickKeys(target: Target, seconds?: number): object {
  return { ...(typeof target === "string" ? { car: target } : target), seconds };
}
