/** A place in a room, which outlives any one connection. */
import { routeUrl } from "./address.js";
import { Bus } from "./bus.js";
import type { Commands } from "./catalogue.js";
import { CamberError } from "./error.js";
import type { ConnectionState } from "./events.js";
import { Ghost } from "./ghost.js";
import { Link } from "./link.js";
import {
  type Bar,
  type Change,
  kickKeys,
  type Payload,
  type Roster,
  type SayOptions,
  type Target,
} from "./orders.js";
import { pack } from "./pack.js";
import type {
  Input,
  Inspection,
  Join,
  Lobby,
  Marked,
  Message,
  PlaybackControl,
  PlaybackState,
  Player,
  Results,
  Welcome,
} from "./protocol.js";
import type {
  BoardQuery,
  FeedPage,
  FeedQuery,
  GhostData,
  Leaderboard,
  RunFilter,
  RunInfo,
} from "./records.js";
import { Scene } from "./scene.js";
import { Session } from "./session.js";
import type { Prediction, Snapshot } from "./snapshot.js";
import { centre, type View } from "./view.js";
import type { WasmSource } from "./wasm.js";

const AXES = ["throttle", "brake", "steer"] as const;

const seconds = (): number => performance.now() / 1000;

export interface ConnectOptions extends Join {
  /** For how long to try to get back in after losing the connection: 15 s. With 0, not at all. */
  resumeSeconds?: number;
  /** For how long the server may say nothing before the connection counts as lost: 10 s. */
  timeoutSeconds?: number;
  /** Where camber.wasm is, or its bytes, if a bundler has not kept it beside the code. */
  wasm?: WasmSource;
}

export interface Stats {
  /** In seconds. */
  roundTrip: number;
  /** How many ticks early the inputs last arrived. */
  lead: number;
  lateInputs: number;
  /** How often the prediction of the client's own car was wrong, and by how far in all. */
  corrections: number;
  correctedMetres: number;
  /** How often the mirror's hash differed from the server's. */
  desyncs: number;
  snapshots: number;
  resumes: number;
  /** Of messages, without WebSocket's framing. */
  bytesDown: number;
  bytesUp: number;
}

/** Joins a room. `server` is `HOST:PORT` or a URL. It resolves with the first snapshot. */
export function connect(server: string | URL, options?: ConnectOptions): Promise<Client> {
  return new Client(server, options).join();
}

export class Client extends Bus {
  readonly stats: Stats = {
    roundTrip: 0,
    lead: 0,
    lateInputs: 0,
    corrections: 0,
    correctedMetres: 0,
    desyncs: 0,
    snapshots: 0,
    resumes: 0,
    bytesDown: 0,
    bytesUp: 0,
  };
  /** Who holds each seat. */
  players: Player[] = [];
  /** The last `lobby` of this run, if there has been one. */
  lobby?: Lobby;
  /** The `results` of this run, once its race is over. */
  results?: Results;

  readonly #url: URL;
  #state: ConnectionState = "joining";
  #session?: Session;
  #link?: Link;
  #welcome?: Welcome;
  #scene?: Scene;
  #snapshot?: Snapshot;
  /** From a welcome, or a change of playback, until the snapshot that follows it. */
  #awaitsSnapshot = true;
  #complaint?: CamberError;
  #followed: string | null = null;
  #origin = { x: 0, y: 0, z: 0 };
  #input: Input = {};
  readonly #predictions: Prediction[] = [];
  #telling = false;
  #timer?: ReturnType<typeof setTimeout>;

  /** Unlike `connect`, this lets you listen before you `join`, and so hear the first events. */
  constructor(
    server: string | URL,
    private readonly options: ConnectOptions = {},
  ) {
    super();
    this.#url = routeUrl(server, "ws", "ws");
  }

  async join(): Promise<this> {
    const { resumeSeconds = 15, timeoutSeconds = 10, wasm, ...asked } = this.options;
    const join = { ...asked, stream: asked.stream ?? "mirror" };
    const send = (bytes: Uint8Array) => this.#link?.send(bytes);
    const session = await Session.open({ join, resumeSeconds, timeoutSeconds, wasm, send });
    if (this.#session || this.#state === "closed")
      throw new CamberError("not_now", "a client joins once");
    this.#session = session;
    await this.#dial();
    try {
      session.hold(this.#input);
    } catch (unknownButton) {
      this.leave();
      throw unknownButton;
    }
    return this;
  }

  get state(): ConnectionState {
    return this.#state;
  }

  /** The last one. Each new run, resume or move to another room brings another. */
  get welcome(): Welcome {
    return joined(this.#welcome);
  }

  get scene(): Scene {
    return joined(this.#scene);
  }

  /** The newest that the server has confirmed, in the world's own coordinates. */
  get snapshot(): Snapshot {
    return joined(this.#snapshot);
  }

  /** The world to draw now. */
  view(): View {
    const session = joined(this.#session);
    const now = seconds();
    if (this.#state === "joined") session.tend(now);
    this.#tellPredictions();
    const world = session.present(now) ?? structuredClone(this.snapshot);
    const view = centre(world, this.#followed, this.#origin);
    this.#origin = view.origin;
    return view;
  }

  /**
   * Holds an input until the next call. The client sends it for each tick, whatever is drawn. Each
   * press of a button reaches the world once, however soon the next call lets go of it.
   */
  drive(input: Input): void {
    for (const axis of AXES)
      if (input[axis] !== undefined && !Number.isFinite(input[axis]))
        throw new RangeError(`${axis} must be a finite number, got ${input[axis]}`);
    if (input.buttons !== undefined && !Array.isArray(input.buttons))
      throw new TypeError(`buttons must be an array of names, got ${input.buttons}`);
    if (this.#welcome) joined(this.#session).hold(input);
    this.#input = { ...input };
  }

  /** In a lockstep room: sends an input for `ticks` ticks, and gives the snapshot after them. */
  step(input: Input, ticks = 1): Promise<Snapshot> {
    return this.#request({ type: "input", ...input, ticks }, "snapshot");
  }

  /** Sends a command, such as `roadSpawner.spawning.set`, and gives the tick at which it acts. */
  async emit<Name extends keyof Commands>(
    command: Name,
    ...[payload]: Payload<Name>
  ): Promise<number> {
    return (await this.#request<{ tick: number }>({ ...payload, type: "command", command })).tick;
  }

  /** Notes the tick that is on screen, or if that is predicted, the server's present one. */
  mark(note?: string): Promise<Marked> {
    const shown = Math.floor(this.view().tick);
    return this.#request({ type: "mark", note, tick: shown > this.snapshot.tick ? null : shown });
  }

  /** Gives this connection's last mark its note, so that a mark need not wait for the typing. */
  note(note: string): Promise<Marked> {
    return this.#request({ type: "note", note });
  }

  /** An entity's exact state on the server, and with `ranges` that sensor of a seat. */
  inspect(entity: string, options?: { ranges?: boolean }): Promise<Inspection> {
    return this.#request({ ...options, type: "inspect", entity });
  }

  async follow(car: string): Promise<void> {
    const sequel = this.welcome.playback?.paused ? "snapshot" : undefined;
    await joined(this.#link).request({ type: "follow", car }, undefined, sequel);
    this.#followed = car;
  }

  /** Takes another name: in the lobby, or in a room with no race. */
  async rename(name: string): Promise<void> {
    await this.#request({ type: "rename", name });
  }

  /** Says that this driver is ready for the race, or with `false` that it no longer is. */
  async ready(ready = true): Promise<void> {
    await this.#request({ type: "ready", ready });
  }

  /** Chooses a class of car, or with none the plain one: in the lobby, or for the rematch. */
  async choose(carClass?: string): Promise<void> {
    await this.#request({ type: "choose", class: carClass });
  }

  /** A driver asks for another race. A director starts one at once. */
  async rematch(): Promise<void> {
    await this.#request({ type: "rematch" });
  }

  /** As the host or a director: starts the race, whoever is ready. */
  async start(): Promise<void> {
    await this.#request({ type: "start" });
  }

  /** As the only person in a race: begins it again. */
  async restart(): Promise<void> {
    await this.#request({ type: "restart" });
  }

  /** Everyone in the room gets it as `said`, or with `to` only that driver and the sender. */
  async say(text: string, options?: SayOptions): Promise<void> {
    await this.#request({ ...options, type: "say", text });
  }

  /** This and the next six are for directors. */
  roster(): Promise<Roster> {
    return this.#request({ type: "roster" });
  }

  /** The run goes on, unless the change needs another. */
  configure(change: Change): Promise<Roster> {
    return this.#request({ ...change, type: "configure" });
  }

  /** Begins another run, of which each client hears by a `welcome`. */
  next(change?: Change): Promise<Roster> {
    return this.#request({ ...change, type: "next" });
  }

  /** Removes a client, and with a secret keeps its account out for `seconds`. */
  async kick(target: Target, seconds?: number): Promise<void> {
    await this.#request({ ...kickKeys(target, seconds), type: "kick" });
  }

  /** Each client's connection then ends with `closed`, and this one's too. */
  async closeRoom(): Promise<void> {
    await this.#request({ type: "close" });
  }

  /** Keeps an account out of every room, or with 0 seconds lets it back in. */
  async bar(account: string, seconds?: number): Promise<Bar[]> {
    return (await this.#request<{ bars: Bar[] }>({ type: "bar", account, seconds })).bars;
  }

  async bars(): Promise<Bar[]> {
    return (await this.#request<{ bars: Bar[] }>({ type: "bars" })).bars;
  }

  feed(query?: FeedQuery): Promise<FeedPage> {
    return this.#request({ ...query, type: "feed" });
  }

  async runs(filter?: RunFilter): Promise<RunInfo[]> {
    return (await this.#request<{ runs: RunInfo[] }>({ ...filter, type: "runs" })).runs;
  }

  /** By default, that of this client's own room and class. */
  leaderboard(query?: BoardQuery): Promise<Leaderboard> {
    return this.#request({ ...query, type: "leaderboard" });
  }

  /** Takes the `entry` of a leaderboard's entry. */
  async ghost(entry: string): Promise<Ghost> {
    return Ghost.from(await this.#request<GhostData>({ type: "ghost", entry }), this.options.wasm);
  }

  /** In a room that plays a recording. When it resolves, `snapshot` and `view` show its effect. */
  async playback(control: PlaybackControl): Promise<PlaybackState> {
    const state = await this.#request<PlaybackState>({ type: "playback", ...control });
    await this.#catchUp();
    return state;
  }

  /** Drives on from the present tick of a recording, in a new run. */
  async takeOver(car: string): Promise<void> {
    await this.#request({ type: "takeover", car }, "welcome");
    await this.#catchUp();
  }

  /** Any other request of docs/protocol.md, such as `{type: "save"}`. */
  request(message: Message): Promise<Message> {
    return this.#request(
      message,
      ["reset", "restore"].includes(message.type) ? "snapshot" : undefined,
    );
  }

  /** Frees the seat, and closes. */
  leave(): void {
    const cause = new CamberError("left", "the client has left");
    this.#link?.send(pack({ type: "leave" }));
    this.#link?.end(cause);
    this.#enter("closed", cause);
  }

  async #request<Reply>(message: Message, awaits?: string): Promise<Reply> {
    return joined(this.#link).request(message, awaits);
  }

  /** Waits for the snapshot that follows a welcome, or a change of playback. */
  async #catchUp(): Promise<void> {
    if (this.#awaitsSnapshot) await joined(this.#link).expect("snapshot");
  }

  /** Resolves with the first snapshot. */
  #dial(): Promise<Snapshot> {
    this.#link = new Link(this.#url, {
      hear: (bytes) => this.#hear(bytes),
      end: (cause) => this.#lose(cause),
      traffic: this.stats,
    });
    const first = this.#link.expect<Snapshot>("snapshot");
    joined(this.#session).join(seconds());
    this.#tend();
    return first;
  }

  #lose(cause: CamberError): void {
    const session = joined(this.#session);
    if (cause.code === "lost" || cause.code === "unreachable") session.lose(seconds());
    const wait = session.retryWait(seconds());
    // A failure comes back here, as the end of the new link.
    if (wait < Infinity) this.#wake(wait, () => this.#dial().catch(() => {}));
    this.#enter(wait < Infinity ? "resuming" : "closed", cause);
  }

  #enter(state: ConnectionState, cause?: CamberError): void {
    if (state === this.#state || this.#state === "closed") return;
    if (state === "closed") clearTimeout(this.#timer);
    if (state === "joined" && this.#state === "resuming") this.stats.resumes++;
    this.#state = state;
    this.tell("state", { state, cause });
  }

  #hear(bytes: Uint8Array): void {
    const session = joined(this.#session);
    const now = seconds();
    const message = session.receive(bytes, now);
    session.about(now, this.stats);
    if (message?.type) this.#dispatch(message as Message);
    this.#tend(); // a hidden tab's timers are slowed, but its messages are not
  }

  #dispatch(message: Message): void {
    if (message.type === "snapshot") this.#hearSnapshot(message as unknown as Snapshot);
    else if (message.type === "error") this.#hearError(message);
    else if (message.type === "bye") this.#hearBye(String(message.reason));
    else this.#hearMessage(message);
  }

  #hearError({ id, code, message }: Message): void {
    const link = joined(this.#link);
    const error = new CamberError(String(code), String(message));
    this.#complaint = error;
    if (this.#session?.failure) link.end(error);
    else if (!link.refuse(id, error)) this.tell("error", error);
  }

  #hearBye(reason: string): void {
    const plain = new CamberError(reason, `the server closed the connection: ${reason}`);
    this.#link?.end(this.#complaint?.code === reason ? this.#complaint : plain);
  }

  #hearMessage(message: Message): void {
    const known = message as unknown as Welcome | Lobby | Results | PlaybackState;
    if (known.type === "welcome") {
      this.#hearWelcome(known);
    } else if (known.type === "lobby") {
      this.lobby = known;
      this.players = known.players;
    } else if (known.type === "results") {
      this.results = known;
    } else if (known.type === "playback") {
      Object.assign(this.welcome.playback ?? {}, { paused: known.paused, speed: known.speed });
      this.#awaitsSnapshot = true;
    }
    this.tell(message.type, message);
    this.#link?.answer(message);
  }

  #hearWelcome(welcome: Welcome): void {
    const last = this.#welcome;
    const sameRun =
      welcome.room === last?.room &&
      welcome.run === last.run &&
      welcome.runNumber === last.runNumber;
    const resumed = this.#state === "resuming" && sameRun;
    if (!resumed) this.lobby = this.results = undefined;
    this.#welcome = welcome;
    this.#scene = new Scene(welcome.scene);
    joined(this.#session).onTrack = this.#scene.hasTrack;
    joined(this.#session).buttons = welcome.buttons ?? [];
    // What is held stays so by name, for the new run may have other buttons, or in other places.
    const buttons = this.#input.buttons?.filter((name) => welcome.buttons?.includes(name));
    if (last) joined(this.#session).hold({ ...this.#input, buttons });
    this.players = welcome.players ?? [];
    this.#followed = welcome.follow ?? welcome.car;
    this.#awaitsSnapshot = true;
    this.#link?.deliver("welcome", welcome);
  }

  #hearSnapshot(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    this.#awaitsSnapshot = false;
    if (snapshot.own) this.scene.take(snapshot.own);
    this.#enter("joined");
    for (const event of snapshot.events) {
      this.scene.follow(event);
      this.tell("event", event);
      this.tell(event.type, event);
    }
    this.tell("snapshot", snapshot);
    // A playback room sends a client that is behind one snapshot for all that it has asked.
    this.#link?.deliver("snapshot", snapshot, Boolean(this.#welcome?.playback));
  }

  /** Sends what is due, and sleeps until more is. */
  #tend(): void {
    if (!this.#link?.open) return;
    const session = joined(this.#session);
    const wait = session.tend(seconds());
    const { failure } = session;
    if (failure) this.#link.end(new CamberError("lost", failure));
    else this.#wake(wait, () => this.#tend());
    this.#tellPredictions();
  }

  /** They are queued, so that they keep their order even if a listener asks for a view. */
  #tellPredictions(): void {
    const queue = this.#predictions;
    for (const news of joined(this.#session).predictions()) queue.push(news);
    if (this.#telling) return;
    this.#telling = true;
    for (const news of queue) this.tell("prediction", news);
    queue.length = 0;
    this.#telling = false;
  }

  #wake(after: number, task: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(task, Math.ceil(after * 1000));
  }
}

function joined<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new CamberError("not_now", "the client has not joined yet");
  return part;
}
