/** The readable messages of docs/protocol.md. */
import type { Race, Vars, World, WorldVars } from "./snapshot.js";

export type Role = "driver" | "spectator" | "director";
export type Clock = "realtime" | "lockstep" | "playback";
export type Stream = "plain" | "delta" | "mirror";

/** Axes that are left out are 0. */
export interface Input {
  /** −1 to 1; negative reverses. */
  throttle?: number;
  /** 0 to 1. */
  brake?: number;
  /** −1 to 1; positive is right. */
  steer?: number;
  /** Those that are held, of the welcome's `buttons`. */
  buttons?: readonly string[];
}

/** When a room's races start, and who may do what: see docs/matches.md. */
export interface Terms {
  minDrivers: number;
  start: "ready" | "full" | "host";
  lobbySeconds: number | "endless";
  rematch: boolean;
  bots: number | "fill";
  handover: boolean;
  chat: "everyone" | "drivers" | "off";
  lingerSeconds: number;
}

/** A small map of your own. */
export type Data = Record<string, unknown>;

export interface Create extends Partial<Terms> {
  /** With `fill`, bots hold each seat that no person does. */
  bots?: Terms["bots"];
  lobbySeconds?: Terms["lobbySeconds"];
  /** An account, or `true` for whoever has been there longest. */
  host?: string | boolean;
  /** A name that the server knows, or a scene. */
  scene?: string | object;
  seed?: number | "random";
  botNames?: string[];
  /** The bots get these in turn. */
  botClasses?: string[];
  /** The first Vars of each run. */
  vars?: WorldVars;
  /** Each match of the room carries these two. */
  label?: string;
  data?: Data;
  /** On a server with a secret, lets anyone see the room in its list. */
  listed?: boolean;
  seats?: number;
  clock?: Exclude<Clock, "playback">;
  record?: boolean;
  rules?: number;
  stallSeconds?: number;
  /** In place of the rest: the recorded run that the room plays. */
  replay?: string;
}

export interface Join {
  room?: string;
  /** In place of `room`, a queue for quick match. */
  match?: string;
  role?: Role;
  stream?: Stream;
  rate?: number;
  name?: string;
  /** The class of car to drive. */
  class?: string;
  /** The first Vars of the car. On a server with a secret, they come from the token. */
  vars?: Vars;
  /** The classes that the driver may pick. With a secret, these two come from the token too. */
  classes?: string[];
  /** What everyone in the room gets in `players`, such as a skin. */
  data?: Data;
  token?: string;
  resume?: string;
  create?: Create;
  /** For the plain stream: all the sensors of docs/sensors.md, some by name or with options. */
  sensors?: boolean | string[] | Record<string, boolean | object>;
  /** For the plain stream: parts that snapshots leave out. Their lists come empty. */
  omit?: (Exclude<keyof World, "tick"> | "handling")[];
}

export interface Player {
  car: string;
  name: string | null;
  account: string | null;
  bot: boolean;
  connected: boolean;
  ready: boolean;
  /** The class of car that it has chosen. */
  class?: string;
  /** It may `start` the race. */
  host?: true;
  data?: Data;
}

/** A client with no seat. */
export interface Spectator {
  client: number;
  name: string | null;
  account: string | null;
  role: Role;
}

export interface Mark {
  mark: number;
  tick: number;
  /** Who made it. */
  car: string | null;
  driver: string | null;
  /** Null too where it is another player's. */
  note: string | null;
  /** Of the state that a desync uploaded with it. */
  stateBytes: number | null;
}

export interface Playback {
  run: string;
  from: number;
  to: number;
  paused: boolean;
  speed: number;
  marks: Mark[];
  /** Stretches that the recording lacks. */
  gaps: { from: number; to: number }[];
}

export interface PlaybackControl {
  paused?: boolean;
  speed?: number;
  seek?: number;
  /** Ticks on, or if negative, back. It pauses. */
  step?: number;
}

export interface Welcome {
  type: "welcome";
  protocol: number;
  rules: number;
  room: string;
  run: string | null;
  /** In a realtime room, how many runs it has begun. */
  runNumber?: number;
  clock: Clock;
  seed: number;
  seats: number;
  tick: number;
  tickRate: number;
  role: Role;
  stream: Stream;
  rate: number;
  car: string | null;
  seat: number | null;
  follow: string | null;
  resume: string | null;
  /** The names of the room's buttons. Rules 1 has none. */
  buttons?: string[];
  /** The classes of car that this client may choose, if the scene has any. */
  classes?: string[];
  players: Player[];
  /** In a realtime room. */
  terms?: Terms;
  /** The key of this client's leaderboard, in a realtime room with a race. */
  board?: string;
  scene: object;
  playback?: Playback | null;
}

export interface Lobby {
  type: "lobby";
  phase: Race["phase"] | "open";
  startsIn?: number | null;
  /** While the server drains: the seconds for which this race may go on. */
  stopsIn?: number;
  terms?: Terms;
  players: Player[];
  /** For a director. */
  spectators?: Spectator[];
}

export interface Results {
  type: "results";
  run: string | null;
  outcome: "complete" | "abandoned" | "unstarted";
  /** Whether they are on the server's disk. If that is failing, `trouble` says how. */
  stored: boolean;
  trouble?: string;
  results: (Omit<Player, "connected" | "ready" | "host" | "data"> & {
    /** The name of the car's driver before, and the race's time at the change. */
    tookOver?: { from: string | null; seconds: number };
    position: number;
    finished: boolean;
    seconds: number | null;
    laps: number;
    bestLapSeconds: number | null;
    score: number | null;
    ending:
      | "finished"
      | "ranked"
      | "unfinished"
      | "eliminated"
      | "left"
      | "kicked"
      | "disconnected"
      | "removed";
  })[];
}

export interface PlaybackState {
  type: "playback";
  tick: number;
  paused: boolean;
  speed: number;
  /** Says so if the recording is damaged here, or this build computes it differently. */
  trouble?: string;
}

export interface Marked {
  type: "marked";
  run: string;
  tick: number;
  mark: number;
}

export interface Inspection {
  type: "inspect";
  tick: number;
  entity: string;
  /** Every field that the hash covers, by group, such as `body` or `CarDrive`. */
  state: Record<string, Record<string, unknown>>;
  /** The sensor of that name, with its default angles. */
  ranges?: number[];
}

export interface Message {
  type: string;
  [key: string]: unknown;
}
