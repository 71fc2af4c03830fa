/** The server's HTTP routes. A page on another origin needs the server's `--allow-origin`. */
import { routeUrl } from "./address.js";
import type { Commands } from "./catalogue.js";
import { asCamberError, CamberError } from "./error.js";
import {
  type Bar,
  type Change,
  kickKeys,
  type Payload,
  type Queue,
  type Roster,
  type SayOptions,
  type Target,
} from "./orders.js";
import type { Clock, Create, Lobby } from "./protocol.js";
import type {
  BoardQuery,
  Clip,
  Damage,
  Diff,
  DriverChange,
  FeedPage,
  FeedQuery,
  GhostData,
  Leaderboard,
  Match,
  RunFilter,
  RunInfo,
  RunResults,
  Telemetry,
} from "./records.js";
import type { WorldEvent } from "./snapshot.js";

export interface RoomInfo {
  room: string;
  run: string | null;
  scene: string | null;
  seed: number;
  /** The key of its leaderboard. */
  board?: string | null;
  /** The queue that made it. */
  match?: string;
  clock: Clock;
  phase: Lobby["phase"];
  tick: number;
  tickRate: number;
  seats: number;
  bots: number;
  drivers: number;
  spectators: number;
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

export interface FollowOptions {
  /** Ends the following. */
  signal?: AbortSignal;
  /** Hears why the server is about to be tried again. */
  onTrouble?(cause: CamberError): void;
}

interface Abortable {
  /** Gives up a long read, which the server then stops. */
  signal?: AbortSignal;
}

interface Call {
  method?: "POST" | "PUT" | "PATCH" | "DELETE";
  query?: Record<string, string | number | undefined>;
  body?: object;
  signal?: AbortSignal;
}

const FEED_WAIT_S = 30;
/** A connection that says nothing for so long has died. */
const FEED_SILENCE_MS = (FEED_WAIT_S + 15) * 1000;
const RETRY_MS = 1000;
const PASSING_CODES = ["unreachable", "lost", "overloaded", "internal"];

/** A URL would read `.` and `..` as steps, and so name another route. */
function step(name: string): string {
  if (/^\.{0,2}$/.test(name))
    throw new CamberError("invalid", `"${name}" cannot be a name in a URL`);
  return encodeURIComponent(name);
}

export class Api {
  /** `token` may be a function, which is asked for each request. */
  constructor(
    readonly server: string | URL,
    readonly token?: string | (() => string | Promise<string>),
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

  async room(room: string): Promise<RoomInfo> {
    return this.#json(`rooms/${step(room)}`);
  }

  createRoom(room: Create & { room?: string; holdSeconds?: number }): Promise<RoomInfo> {
    return this.#json("rooms", { method: "POST", body: room });
  }

  /** A glTF binary, in the world's own coordinates. */
  async trackMesh(room: string): Promise<ArrayBuffer> {
    return (await this.#call(`rooms/${step(room)}/track.glb`)).arrayBuffer();
  }

  async roster(room: string): Promise<Roster> {
    return this.#json(`rooms/${step(room)}/roster`);
  }

  /** The run goes on, unless the change needs another. */
  async configure(room: string, change: Change): Promise<Roster> {
    return this.#json(`rooms/${step(room)}`, { method: "PATCH", body: change });
  }

  /** Begins another run, with a lobby. */
  next(room: string, change: Change = {}): Promise<Roster> {
    return this.#order(room, "next", change);
  }

  async start(room: string): Promise<void> {
    await this.#order(room, "start", {});
  }

  /** Sends a command, and gives the tick at which it acts. */
  async emit<Name extends keyof Commands>(
    room: string,
    command: Name,
    ...[payload]: Payload<Name>
  ): Promise<number> {
    return (await this.#order<{ tick: number }>(room, "command", { ...payload, command })).tick;
  }

  async say(room: string, text: string, options?: SayOptions): Promise<void> {
    await this.#order(room, "say", { ...options, text });
  }

  /** With a secret, it keeps the account out of the room for `seconds`. */
  async kick(room: string, target: Target, seconds?: number): Promise<void> {
    await this.#order(room, "kick", kickKeys(target, seconds));
  }

  async closeRoom(room: string): Promise<void> {
    await this.#json(`rooms/${step(room)}`, { method: "DELETE" });
  }

  queues(): Promise<Queue[]> {
    return this.#list("queues");
  }

  /** The server forgets it when it stops. */
  setQueue(match: string, template: Create): Promise<Queue[]> {
    return this.#list("queues", match, { method: "PUT", body: template });
  }

  removeQueue(match: string): Promise<Queue[]> {
    return this.#list("queues", match, { method: "DELETE" });
  }

  bars(): Promise<Bar[]> {
    return this.#list("bars");
  }

  /** Keeps an account out of every room. */
  bar(account: string, seconds?: number): Promise<Bar[]> {
    return this.#list("bars", account, { method: "PUT", body: { seconds } });
  }

  unbar(account: string): Promise<Bar[]> {
    return this.#list("bars", account, { method: "DELETE" });
  }

  /** One page of matches. */
  feed(query: FeedQuery = {}, signal?: AbortSignal): Promise<FeedPage> {
    return this.#json("results", { query, signal });
  }

  /** Each match after a cursor, once and in order, across the server's restarts. */
  async *follow(after = "0", options: FollowOptions = {}): AsyncGenerator<Match, void> {
    for (let cursor = after; !options.signal?.aborted; ) {
      const page = await this.#awaitPage(cursor, options);
      for (const match of page?.matches ?? []) if (!options.signal?.aborted) yield match;
      cursor = page?.next ?? cursor;
    }
  }

  runs(filter: RunFilter = {}): Promise<RunInfo[]> {
    return this.#json("runs", { query: filter });
  }

  leaderboard(query: BoardQuery): Promise<Leaderboard> {
    return this.#json("leaderboard", { query });
  }

  /** `Ghost.from` makes it ready to draw. */
  ghost(entry: string): Promise<GhostData> {
    return this.#json("ghost", { query: { entry } });
  }

  /** How a recorded race went, with the time of each lap. */
  async results(run: string): Promise<RunResults> {
    return this.#json(`runs/${step(run)}/results`);
  }

  async runEvents(
    run: string,
    types: string[] = [],
    { signal, ...clip }: Clip & Abortable = {},
  ): Promise<WorldEvent[]> {
    const query = { ...clip, type: types.join() || undefined };
    return this.#json(`runs/${step(run)}/events`, { query, signal });
  }

  /** Who came and went, in order. */
  async runDrivers(run: string): Promise<DriverChange[]> {
    return this.#json(`runs/${step(run)}/drivers`);
  }

  async runDamage(run: string): Promise<Damage[]> {
    return this.#json(`runs/${step(run)}/damage`);
  }

  /** One car's inputs, handling, surfaces, Vars and network, as series to plot. */
  async telemetry(
    run: string,
    { signal, ...query }: Clip & Abortable & { car: string; samples?: number },
  ): Promise<Telemetry> {
    return this.#json(`runs/${step(run)}/telemetry`, { query, signal });
  }

  /** Where the state that a desync uploaded differs from the run's. */
  async diff(run: string, mark: number): Promise<Diff> {
    return this.#json(`runs/${step(run)}/diff`, { query: { mark } });
  }

  /** A bug report: the run, or a clip of it, as a file that every `camber replay` verb reads. */
  async report(run: string, clip: Clip = {}): Promise<Blob> {
    return (await this.#call(`runs/${step(run)}`, { query: clip })).blob();
  }

  /** After a failure that may pass, it pauses and gives nothing. */
  async #awaitPage(
    after: string,
    { signal, onTrouble }: FollowOptions,
  ): Promise<FeedPage | undefined> {
    const asking = new AbortController();
    const stop = () => asking.abort();
    const timer = setTimeout(stop, FEED_SILENCE_MS);
    signal?.addEventListener("abort", stop);
    try {
      return await this.feed({ after, waitSeconds: FEED_WAIT_S }, asking.signal);
    } catch (cause) {
      if (signal?.aborted) return undefined;
      if (!(cause instanceof CamberError && PASSING_CODES.includes(cause.code))) throw cause;
      onTrouble?.(cause);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      return undefined;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }

  async #order<Reply>(room: string, order: string, body: object): Promise<Reply> {
    return this.#json(`rooms/${step(room)}/${order}`, { method: "POST", body });
  }

  async #list<Item>(list: "queues" | "bars", name?: string, call?: Call): Promise<Item[]> {
    const route = name === undefined ? list : `${list}/${step(name)}`;
    return (await this.#json<Record<typeof list, Item[]>>(route, call))[list];
  }

  async #json<Body>(route: string, call?: Call): Promise<Body> {
    return (await this.#call(route, call)).json().catch((cause) => {
      throw asCamberError(
        cause,
        cause instanceof SyntaxError ? "damaged" : "lost",
        `the answer to /${route} cannot be read`,
      );
    });
  }

  async #call(route: string, { method, query = {}, body, signal }: Call = {}): Promise<Response> {
    const url = routeUrl(this.server, route, "http");
    for (const [key, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(key, String(value));
    const token = typeof this.token === "function" ? await this.token() : this.token;
    const response = await fetch(url, {
      method,
      signal,
      body: body && JSON.stringify(body),
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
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
