/** The race: lap and standings, and a banner for the lobby, the countdown and the finish. */
import type { Client, Race, Standing, View } from "camber-client";
import { listenToShortcuts } from "../controls.js";
import { button, h, setText } from "../dom.js";
import { clock, nameOf } from "../format.js";
import { mayRestart, termsOf } from "../lobby.js";
import { paintOf } from "../world/palette.js";
import { ClassPicker } from "./class_picker.js";
import { attempt } from "./toast.js";

const MAX_ROWS = 10;
const GO_SHOWN_S = 1;

function gapText(standing: Standing, leader: Standing, isMatch: boolean): string {
  if (standing.score !== undefined) return String(Number(standing.score.toFixed(3)));
  if (standing.eliminated) return "out";
  if (standing.finishSeconds !== null) return clock(standing.finishSeconds);
  if (isMatch) return "";
  if (standing === leader) return "leader";
  return `+${Math.max(leader.distance - standing.distance, 0).toFixed(0)} m`;
}

function bannerText({ phase, seconds, laps }: Race, own?: Standing): string {
  if (phase === "waiting") return "On the grid";
  if (phase === "countdown") return String(Math.max(Math.ceil(-seconds), 1));
  if (own?.finished) return `Finished P${own.position}`;
  if (phase === "over" && !laps) return own ? `Match over: P${own.position}` : "Match over";
  if (phase === "over") return "Race over";
  if (own?.eliminated) return `Eliminated P${own.position}`;
  if (own?.wrongWay) return "Wrong way";
  return seconds < GO_SHOWN_S ? "Go!" : "";
}

export class RaceBoard {
  readonly #place = h("output");
  readonly #lap = h("output");
  readonly #laps = h("div", {}, h("small", {}, "Lap"), this.#lap);
  readonly #time = h("output");
  readonly #best = h("small");
  readonly #rows = h("ol", { ariaLabel: "standings" });
  readonly #banner = h("h2");
  readonly #act = button("", () => this.#ask(), "primary");
  readonly #start = button("Start", () => attempt(this.client.start()), "primary");
  readonly #banners = h("div", "banner", this.#banner, this.#act, this.#start);
  readonly #picker: ClassPicker;
  readonly element = h(
    "div",
    "race",
    h(
      "section",
      "panel standings",
      h(
        "div",
        "figures",
        h("div", {}, h("small", {}, "Place"), this.#place),
        this.#laps,
        h("div", {}, this.#best, this.#time),
      ),
      this.#rows,
    ),
    this.#banners,
  );

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    listenToShortcuts({ Enter: () => !this.#act.hidden && this.#ask() }, signal);
    const restart = ({ repeat }: KeyboardEvent) =>
      repeat || (mayRestart(client) && attempt(client.restart()));
    listenToShortcuts({ Backspace: restart }, signal);
    this.#picker = new ClassPicker(client);
    this.#act.before(this.#picker.element);
    this.element.hidden = this.#act.hidden = this.#start.hidden = true;
  }

  update({ race, car }: View): void {
    this.element.hidden = !race;
    if (!race) return;
    // An eliminated driver watches another car, but keeps its own place.
    const mine = this.client.welcome.car ?? car?.id;
    const own = race.standings.find(({ id }) => id === mine);
    this.#laps.hidden = !race.laps;
    setText(this.#place, `${own?.position ?? "–"}/${race.standings.length}`);
    setText(this.#lap, `${Math.min((own?.laps ?? 0) + 1, race.laps)}/${race.laps}`);
    setText(this.#time, clock(own?.finishSeconds ?? race.seconds, 1));
    setText(this.#best, own?.bestLapSeconds ? `Best ${clock(own.bestLapSeconds)}` : "Time");
    setText(this.#banner, bannerText(race, own));
    this.#offer(race);
    const shown = race.standings.filter((each, i) => i < MAX_ROWS || each === own);
    this.#rows.replaceChildren(...shown.map((each) => this.#row(each, race, own)));
  }

  #row(standing: Standing, race: Race, own?: Standing): HTMLElement {
    const chip = h("i");
    const car = this.client.snapshot.cars.find(({ id }) => id === standing.id);
    chip.style.background = paintOf(this.client.scene, car ?? standing).getStyle();
    return h(
      "li",
      standing === own ? "own" : "",
      h("span", {}, String(standing.position)),
      chip,
      h("b", {}, nameOf(this.client, standing.id)),
      h("span", {}, gapText(standing, race.standings[0] ?? standing, !race.laps)),
    );
  }

  #offer({ phase, laps }: Race): void {
    const me = this.client.players.find(({ car }) => car === this.client.welcome.car);
    const terms = termsOf(this.client);
    const mayAskAgain = phase === "over" && terms?.rematch !== false;
    const people = this.client.players.filter(({ bot, connected }) => connected && !bot);
    this.#act.hidden = !me || (phase !== "waiting" && !mayAskAgain);
    this.#start.hidden = !me?.host || phase !== "waiting";
    this.#start.disabled = people.length < (terms?.minDrivers ?? 1);
    this.#picker.update(this.#act.hidden ? undefined : me);
    this.#act.disabled = Boolean(me?.ready);
    const label = phase === "over" ? `${laps ? "Race" : "Play"} again (Enter)` : "Ready (Enter)";
    setText(this.#act, me?.ready ? "Waiting for the others…" : label);
  }

  #ask(): void {
    const type = this.client.snapshot.race?.phase === "over" ? "rematch" : "ready";
    attempt(this.client.request({ type }));
  }
}
