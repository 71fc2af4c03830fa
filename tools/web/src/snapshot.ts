/** What a snapshot says of the world, whichever stream brought it. Metres, seconds and radians. */

/** Y is up, and forward is (sin yaw, 0, cos yaw). */
export interface Pose {
  id: string;
  x: number;
  y: number;
  z: number;
  yaw: number;
}

export interface Entity extends Pose {
  /** The scene's entity that says how this one looks, where that is not `id`. */
  source?: string;
  /** On a track. */
  along?: number;
  across?: number;
}

export interface Prop extends Entity {
  vx: number;
  vz: number;
}

export interface Handling {
  grip: number;
  maxSpeed: number;
  acceleration: number;
  braking: number;
  steerRate: number;
  drag: number;
}

export interface Car extends Prop {
  kind: "driver" | "traffic" | "enemy";
  speed: number;
  /** In rad/s, the way that `yaw` grows. Under rules 1 these three are 0 or false. */
  yawRate: number;
  airborne: boolean;
  /** How far its wheels are above the ground. */
  lift: number;
  /** Of a seat that has one. */
  class?: string;
  /** The names of what `car.effect` has put on it, if anything. */
  effects?: string[];
  /** After surfaces. */
  handling?: Handling;
}

export interface Box {
  halfWidth: number;
  halfDepth: number;
}

export type Footprint = { shape: "disc"; radius: number } | ({ shape: "box" } & Box);
export type Patch = Entity & Footprint & { surface: string; enabled: boolean };
export type Trigger = Entity & Footprint & { armed: boolean };
export type Obstacle = Entity & Box;

export interface Slab extends Pose {
  index: number;
}

export interface Standing {
  id: string;
  position: number;
  laps: number;
  distance: number;
  lastLapSeconds: number | null;
  bestLapSeconds: number | null;
  finished: boolean;
  finishSeconds: number | null;
  wrongWay: boolean;
  eliminated?: true;
  /** If `game.finish` has given it one. */
  score?: number;
}

export interface Race {
  phase: "waiting" | "countdown" | "running" | "over";
  seconds: number;
  /** 0 in a match, which has no finish line. */
  laps: number;
  distance: number;
  /** Where the two lines are, along the track or on an endless road's z. */
  startAlong: number;
  finishAlong: number;
  standings: Standing[];
}

export type Variable =
  number | boolean | string | readonly number[] | readonly boolean[] | readonly string[];
export type Vars = Readonly<Record<string, Variable>>;
/** By entity. */
export type WorldVars = Readonly<Record<string, Vars>>;

export interface World {
  tick: number;
  cars: Car[];
  slabs: Slab[];
  patches: Patch[];
  obstacles: Obstacle[];
  triggers: Trigger[];
  props: Prop[];
  race?: Race;
  /** Where any entity has Vars. It stays the same object until one of them changes. */
  vars?: WorldVars;
}

export interface WorldEvent {
  type: string;
  tick: number;
  entityId?: string;
  [key: string]: unknown;
}

/** News of one event. Each that is `predicted` is later either `confirmed` or `cancelled`, once. */
export interface Prediction {
  /** The same in both pieces of news of an event. */
  id: number;
  /** With `unpredicted`, the server had it and the prediction did not. */
  fate: "predicted" | "confirmed" | "cancelled" | "unpredicted";
  /** The server's, or else as it was first predicted. */
  event: WorldEvent;
}

/** How a driver's inputs arrive. `lead` is in ticks, and null if none came since the last. */
export interface Feedback {
  tick: number;
  lead: number | null;
  late: number;
}

export interface OwnProps {
  whole?: boolean;
  entities: Record<string, Record<string, Record<string, unknown> | null> | null>;
  authored?: Record<string, Record<string, Record<string, unknown>>>;
}

export interface Snapshot extends World {
  type: "snapshot";
  /** Not on the delta stream. */
  hash?: string;
  events: WorldEvent[];
  input?: Feedback;
  /** News of the props that seats and pooled instances have of their own. `client.scene` has it. */
  own?: OwnProps;
  /** The followed car's, if `sensors` asked for them. */
  sensors?: Record<string, number | number[] | Record<string, number>[]>;
}
