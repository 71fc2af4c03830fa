/** The race: lap and standings, and a banner for the lobby, the countdown and the finish. */
import type { Client, Race, Standing, View } from "camber-client";
import { listenToShortcuts } from "../controls.js";
import { button, h, setText } from "../dom.js";
import { clock, nameOf } from "../format.js";
import { paintOf } from "../world/palette.js";
import { ClassPicker } from "./class_picker.js";
import { attempt } from "./toast.js";

const MAX_ROWS = 10;
const GO_SHOWN_S = 1;

function gapText(standing: Standing, leader: Standing): string {
  if (standing.finishSeconds !== null) return clock(standing.finishSeconds);
  if (standing === leader) return "leader";
  return `+${Math.max(leader.distance - standing.distance, 0).toFixed(0)} m`;
}

function bannerText({ phase, seconds }: Race, own?: Standing): string {
  if (phase === "waiting") return "On the grid";
  if (phase === "countdown") return String(Math.max(Math.ceil(-seconds), 1));
  if (own?.finished) return `Finished P${own.position}`;
  if (phase === "over") return "Race over";
  if (own?.wrongWay) return "Wrong way";
  return seconds < GO_SHOWN_S ? "Go!" : "";
}

export class RaceBoard {
  readonly #place = h("output");
  readonly #lap = h("output");
  readonly #time = h("output");
  readonly #best = h("small");
  readonly #rows = h("ol", { ariaLabel: "standings" });
  readonly #banner = h("h2");
  readonly #act = button("", () => this.#ask(), "primary");
  readonly #banners = h("div", "banner", this.#banner, this.#act);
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
        h("div", {}, h("small", {}, "Lap"), this.#lap),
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
    this.#picker = new ClassPicker(client);
    this.#act.before(this.#picker.element);
    this.element.hidden = this.#act.hidden = true;
  }

  update({ race, car }: View): void {
    this.element.hidden = !race;
    if (!race) return;
    const own = race.standings.find(({ id }) => id === car?.id);
    setText(this.#place, `${own?.position ?? "–"}/${race.standings.length}`);
    setText(this.#lap, `${Math.min((own?.laps ?? 0) + 1, race.laps)}/${race.laps}`);
    setText(this.#time, clock(own?.finishSeconds ?? race.seconds, 1));
    setText(this.#best, own?.bestLapSeconds ? `Best ${clock(own.bestLapSeconds)}` : "Time");
    setText(this.#banner, bannerText(race, own));
    this.#offer(race);
    const shown = race.standings.filter((each, i) => i < MAX_ROWS || each === own);
    this.#rows.replaceChildren(...shown.map((each) => this.#row(each, shown[0] ?? each, own)));
  }

  #row(standing: Standing, leader: Standing, own?: Standing): HTMLElement {
    const chip = h("i");
    const car = this.client.snapshot.cars.find(({ id }) => id === standing.id);
    chip.style.background = paintOf(this.client.scene, car ?? standing).getStyle();
    return h(
      "li",
      standing === own ? "own" : "",
      h("span", {}, String(standing.position)),
      chip,
      h("b", {}, nameOf(this.client, standing.id)),
      h("span", {}, gapText(standing, leader)),
    );
  }

  #offer({ phase }: Race): void {
    const me = this.client.players.find(({ car }) => car === this.client.welcome.car);
    this.#act.hidden = !me || (phase !== "waiting" && phase !== "over");
    this.#picker.update(this.#act.hidden ? undefined : me);
    this.#act.disabled = Boolean(me?.ready);
    const label = phase === "over" ? "Race again (Enter)" : "Ready (Enter)";
    setText(this.#act, me?.ready ? "Waiting for the others…" : label);
  }

  #ask(): void {
    const type = this.client.snapshot.race?.phase === "over" ? "rematch" : "ready";
    attempt(this.client.request({ type }));
  }
}
