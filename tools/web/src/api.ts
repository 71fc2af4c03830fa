/** The server's HTTP routes. A page on another origin needs the server's `--allow-origin`. */
import { routeUrl } from "./address.js";
import { asCamberError, CamberError } from "./error.js";
import type { Clock, Create, Lobby, Mark, Results } from "./protocol.js";
import type { WorldEvent } from "./snapshot.js";

export interface RoomInfo {
  room: string;
  run: string | null;
  scene: string | null;
  seed: number;
  clock: Clock;
  phase: Lobby["phase"];
  tick: number;
  tickRate: number;
  seats: number;
  bots: number;
  drivers: number;
  spectators: number;
}

export interface RunInfo {
  run: string;
  /** The run that this one took over from. */
  parent: string | null;
  parentTick: number | null;
  startedAt: string;
  room: string | null;
  scene: string | null;
  seed: number;
  drivers: string[];
  marks: Mark[];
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

export interface Field {
  type: string;
  help: string;
  live?: boolean;
  unit?: string;
  default?: unknown;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface FieldTable {
  help: string;
  fields: Record<string, Field>;
}

export interface EventTable {
  help: string;
  keys: string[];
  /** By key, such as `number` or `list of text`. */
  types: Record<string, string>;
  /** The keys that it may lack. */
  optional: string[];
  /** What its `reason` may be, where that is one of a few words. */
  reasons?: string[];
  /** Whether it may have further keys. */
  open: boolean;
}

export interface Catalogue {
  components: Record<string, FieldTable>;
  commands: Record<string, FieldTable>;
  events: Record<string, EventTable>;
}

type Query = Record<string, string | number | undefined>;

export class Api {
  constructor(
    readonly server: string | URL,
    readonly token?: string,
  ) {}

  scenes(): Promise<string[]> {
    return this.#json("scenes");
  }

  /** Under a room's `rules`, or else the newest. */
  catalogue(rules?: number): Promise<Catalogue> {
    return this.#json(rules ? `catalogue?rules=${rules}` : "catalogue");
  }

  rooms(): Promise<RoomInfo[]> {
    return this.#json("rooms");
  }

  createRoom(room: Create & { room?: string; holdSeconds?: number }): Promise<RoomInfo> {
    return this.#json("rooms", {}, room);
  }

  /** A glTF binary, in the world's own coordinates. */
  async trackMesh(room: string): Promise<ArrayBuffer> {
    return (await this.#call(`rooms/${encodeURIComponent(room)}/track.glb`)).arrayBuffer();
  }

  runs(
    filter: { driver?: string; room?: string; since?: string; until?: string; limit?: number } = {},
  ): Promise<RunInfo[]> {
    return this.#json("runs", filter);
  }

  /** How a recorded race went, with the time of each lap. */
  results(run: string): Promise<RunResults> {
    return this.#json(`runs/${encodeURIComponent(run)}/results`);
  }

  runEvents(run: string, types: string[] = []): Promise<WorldEvent[]> {
    return this.#json(`runs/${encodeURIComponent(run)}/events`, {
      type: types.join() || undefined,
    });
  }

  /** A bug report: the run, or a clip of it, as a file that every `camber replay` verb reads. */
  async report(
    run: string,
    clip: { mark?: number; from?: number; to?: number } = {},
  ): Promise<Blob> {
    return (await this.#call(`runs/${encodeURIComponent(run)}`, clip)).blob();
  }

  async #json<Body>(route: string, query?: Query, body?: object): Promise<Body> {
    return (await this.#call(route, query, body)).json();
  }

  async #call(route: string, query: Query = {}, body?: object): Promise<Response> {
    const url = routeUrl(this.server, route, "http");
    for (const [key, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(key, String(value));
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: {
        ...(this.token && { Authorization: `Bearer ${this.token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
    }).catch((cause) => {
      throw asCamberError(cause, "unreachable", `cannot reach ${url.origin}`);
    });
    if (response.ok) return response;
    const { code, message } = await response.json().catch(() => ({}));
    throw new CamberError(code ?? "unreachable", message ?? `${url} answered ${response.status}`);
  }
}
