/** The card between races: who is there and ready, or the results, and what a driver can do next. */
import type { Client, Player, Race, Results, View } from "camber-client";
import { remember } from "../address.js";
import { button, h, labelled, setRows, setText } from "../dom.js";
import { clock, count } from "../format.js";
import { listenToShortcuts } from "../input/shortcuts.js";
import { closeButton } from "../panels/sheet.js";
import { complain, requestButton } from "../panels/toast.js";
import { copyLink } from "../share.js";
import { ClassPicker } from "./class_picker.js";
import { Countdown } from "./countdown.js";
import { driverName, resultsTable } from "./results.js";
import { ownPlayer, termsOf } from "./terms.js";

type Phase = Race["phase"] | "open";

function playerRow(player: Player, phase: Phase, own: boolean): HTMLElement {
  const { bot, host, connected, ready } = player;
  const state = !connected ? "away" : phase !== "waiting" ? "" : ready ? "ready" : "not ready";
  const name = driverName(player, bot && "bot", host && "host", player.class);
  return h("li", own ? "own" : "", name, h("span", state === "ready" ? "ready" : "", state));
}

export class Lobby {
  readonly #title = h("h2");
  readonly #status = h("output", { ariaLabel: "Start time" });
  readonly #players = h("ul", { className: "players", ariaLabel: "Players" });
  readonly #table = h("div", "scrolls");
  readonly #name = h("input", { maxLength: 63, enterKeyHint: "done" });
  readonly #nameField = labelled("Your name", this.#name);
  readonly #act = requestButton("", () => this.#ask(), "primary");
  readonly #start = requestButton("Start", () => this.client.start());
  readonly #close = closeButton(() => this.toggle());
  readonly #picker: ClassPicker;
  readonly #wait: Countdown;
  readonly element = h("section", { className: "panel card lobby", hidden: true });
  #phase: Phase = "open";
  /** What the user wants, until the phase changes. */
  #shown?: boolean;
  #results?: Results;

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    this.#picker = new ClassPicker(client);
    this.#wait = new Countdown(client, "startsIn");
    const invite = button("Copy link", () => copyLink({ room: client.welcome.room }));
    this.element.append(
      h("div", "head", this.#title, this.#status, this.#close),
      this.#players,
      this.#table,
      h("div", "choices", this.#nameField, this.#picker.element),
      h("div", "actions", this.#act, this.#start, invite),
    );
    this.#name.onchange = () => this.#rename();
    this.#name.onkeyup = ({ key }) => key !== "Enter" || this.#name.blur();
    const press = ({ repeat }: KeyboardEvent) => !this.#act.hidden && (repeat || this.#act.click());
    listenToShortcuts({ Enter: press }, signal);
    this.#act.hidden = true;
  }

  toggle(): void {
    this.#shown = this.element.hidden;
  }

  update({ race }: View): void {
    const { welcome, players, results } = this.client;
    const phase = race?.phase ?? "open";
    const between = welcome.clock === "realtime" && (phase === "waiting" || phase === "over");
    if (phase !== this.#phase) this.#shown = undefined;
    this.#phase = phase;
    this.element.hidden = !(this.#shown ?? between);
    this.#close.hidden = between;
    setText(this.#title, phase === "waiting" ? "Lobby" : results ? "Results" : "Players");
    setText(this.#status, between ? this.#statusText() : "");
    if (results !== this.#results)
      this.#table.replaceChildren(results ? resultsTable(results.results, welcome.car) : "");
    this.#results = results;
    const row = (player: Player) => playerRow(player, phase, player.car === welcome.car);
    setRows(this.#players, results || this.element.hidden ? [] : players.map(row));
    this.#offer(race);
  }

  get #people(): Player[] {
    return this.client.players.filter(({ bot, connected }) => connected && !bot);
  }

  #statusText(): string {
    const { seconds } = this.#wait;
    const terms = termsOf(this.client);
    const lacking = (terms?.minDrivers ?? 1) - this.#people.length;
    const what = this.#phase === "over" ? "Next lobby" : "Starts";
    if (seconds !== undefined) return `${what} in ${clock(seconds, 0)}`;
    if (this.#phase === "over") return "";
    if (lacking > 0) return `Waiting for ${count(lacking, "more driver")}`;
    if (terms?.start === "host") return "The host starts the race";
    return terms?.start === "full" ? "Starts with a full grid" : "Starts when all are ready";
  }

  #offer(race?: Race): void {
    const me = ownPlayer(this.client);
    const terms = termsOf(this.client);
    const waiting = this.#phase === "waiting";
    const again = this.#phase === "over" && terms?.rematch !== false;
    this.#act.hidden = !me || !(waiting || again);
    this.#act.disabled = again && Boolean(me?.ready);
    const labels = waiting
      ? ["Ready", "Not ready"]
      : [`${race?.laps ? "Race" : "Play"} again`, "Waiting for the others…"];
    setText(this.#act, labels[Number(me?.ready ?? false)] ?? "");
    this.#start.hidden = !me?.host || !waiting;
    this.#start.disabled = this.#people.length < (terms?.minDrivers ?? 1);
    this.#picker.update(this.#act.hidden ? undefined : me);
    this.#nameField.hidden = !me || !(waiting || this.#phase === "open");
    const name = me?.name ?? "";
    if (name !== this.#name.defaultValue) this.#name.value = this.#name.defaultValue = name;
    this.#name.placeholder = me?.car ?? "";
  }

  #ask(): Promise<void> {
    if (this.#phase === "over") return this.client.rematch();
    return this.client.ready(!ownPlayer(this.client)?.ready);
  }

  async #rename(): Promise<void> {
    const name = this.#name.value.trim();
    try {
      await this.client.rename(name);
      remember("name", name);
    } catch (cause) {
      this.#name.value = this.#name.defaultValue;
      complain(cause);
    }
  }
}
