/** The followed car's place, lap and times, and the order of the race. */
import type { Client, Race, Standing, View } from "camber-client";
import { h, setRows, setText } from "../dom.js";
import { clock, nameOf, rounded } from "../format.js";
import { paintOf } from "../world/palette.js";

/** The results have them all. */
const MAX_ROWS = 10;

function gapText(standing: Standing, { standings: [leader], laps, phase }: Race): string {
  if (standing.score !== undefined) return rounded(standing.score, 3);
  if (standing.eliminated) return "out";
  if (standing.finishSeconds !== null) return clock(standing.finishSeconds);
  if (!laps) return "";
  if (phase === "over") return "DNF";
  if (standing === leader) return "leader";
  return `+${Math.max((leader?.distance ?? 0) - standing.distance, 0).toFixed(0)} m`;
}

/** Until the time limit, or the end of the grace that the winner's finish began. */
function secondsLeft({ scene }: Client, { phase, seconds, standings }: Race): number {
  const { timeLimitSeconds, graceSeconds } = scene.find("Race") ?? {};
  const winning = Math.min(...standings.map(({ finishSeconds }) => finishSeconds ?? Infinity));
  const ends = [Number(timeLimitSeconds) || Infinity, winning + (Number(graceSeconds) || Infinity)];
  return phase === "running" ? Math.min(...ends) - seconds : Infinity;
}

/** An eliminated driver watches another car, but keeps its own place. */
export function ownStanding({ welcome }: Client, { race, car }: View): Standing | undefined {
  return race?.standings.find(({ id }) => id === (welcome.car ?? car?.id));
}

function figure(label: string): HTMLElement {
  return h("div", {}, h("small", {}, label), h("output", { ariaLabel: label }));
}

/** Without text it is hidden. */
function setFigure(element: HTMLElement, text: string | false): void {
  element.hidden = !text;
  setText(element.lastElementChild as Element, text || "");
}

export class Standings {
  readonly #place = figure("Place");
  readonly #lap = figure("Lap");
  readonly #time = figure("Race time");
  readonly #best = figure("Best lap");
  readonly #left = figure("Time left");
  readonly #rows = h("ol", { ariaLabel: "standings" });
  readonly element = h(
    "section",
    "panel standings",
    h("div", "figures", this.#place, this.#lap, this.#time),
    h("div", "times", this.#best, this.#left),
    this.#rows,
  );

  constructor(private readonly client: Client) {}

  update(view: View): void {
    const { race } = view;
    this.element.hidden = !race;
    if (!race) return;
    const own = ownStanding(this.client, view);
    const left = secondsLeft(this.client, race);
    setFigure(this.#place, `${own?.position ?? "–"}/${race.standings.length}`);
    setFigure(
      this.#lap,
      race.laps > 0 && `${Math.min((own?.laps ?? 0) + 1, race.laps)}/${race.laps}`,
    );
    setFigure(this.#time, clock(own?.finishSeconds ?? race.seconds, 1));
    setFigure(this.#best, race.laps > 1 && !!own?.bestLapSeconds && clock(own.bestLapSeconds));
    setFigure(this.#left, left < Infinity && clock(Math.ceil(left), 0));
    this.#left.classList.toggle("urgent", left <= 60);
    const shown = race.standings.filter((each, i) => i < MAX_ROWS || each === own);
    setRows(
      this.#rows,
      shown.map((each) => this.#row(each, race, own)),
    );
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
      h("span", {}, gapText(standing, race)),
    );
  }
}
