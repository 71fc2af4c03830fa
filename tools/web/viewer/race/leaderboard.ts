/** The best times on this track. A driver who races alone is shown them between races. */
import type { Leaderboard as Board, BoardEntry, Client, View } from "camber-client";
import { h, select, tableRow } from "../dom.js";
import { explainInOneLine } from "../failure.js";
import { clock } from "../format.js";
import { Loader } from "../loader.js";
import { sheet, showSheet, smallScreen } from "../panels/sheet.js";
import { driverName } from "./results.js";
import { ownPlayer, racesAlone } from "./terms.js";

const LEADERS = 10;
/** A race that was restarted reaches the board a moment after the next has begun. */
const REFRESH_MS = 3000;

function boardTable({ entries, me }: Board): HTMLElement {
  if (entries.length === 0) return h("p", "empty", "No time has been set yet.");
  const row = (entry: BoardEntry): HTMLElement =>
    tableRow(
      "td",
      [String(entry.rank), driverName(entry), clock(entry.seconds)],
      entry.rank === me?.rank ? "own" : "",
    );
  const shown = me && me.rank > entries.length ? [...entries, me] : entries;
  return h("table", { ariaLabel: "Best times" }, ...shown.map(row));
}

export class Leaderboard {
  readonly #by = select("Ranked by", ["Lap", "Race"], "Lap");
  readonly #table = h("div", "scrolls");
  readonly #nameless = h("small", {}, "Give your name in the lobby to be ranked.");
  readonly element = sheet("Best times", "board", this.#by, this.#table, this.#nameless);
  readonly #loader = new Loader((cause) =>
    this.#table.replaceChildren(h("p", "empty", explainInOneLine(cause))),
  );
  #offered = false;

  constructor(private readonly client: Client) {}

  update({ race }: View): void {
    const between = race?.phase === "waiting" || race?.phase === "over";
    const offered = between && race.laps > 0 && racesAlone(this.client) && !smallScreen.matches;
    if (offered !== this.#offered) showSheet(this.element, offered);
    this.#offered = offered;
    if (this.element.hidden) return;
    const me = ownPlayer(this.client);
    this.#nameless.hidden = !me || Boolean(me.name || me.account);
    this.#by.hidden = race?.laps === 1;
    const by = this.#by.hidden || this.#by.value === "Race" ? "race" : "lap";
    const period = Math.floor(performance.now() / REFRESH_MS);
    const key = [this.client.welcome.board, me?.class, by, this.client.results?.run, period];
    this.#loader.want(key.join(), async () =>
      this.#table.replaceChildren(
        boardTable(await this.client.leaderboard({ by, limit: LEADERS })),
      ),
    );
  }
}
