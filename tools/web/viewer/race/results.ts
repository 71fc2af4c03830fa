/** A race's results, with a row for everyone who started. */
import type { Results } from "camber-client";
import { type Child, h, tableRow } from "../dom.js";
import { clock, count, rounded } from "../format.js";

type Row = Results["results"][number];

const ENDINGS: Record<Row["ending"], string> = {
  finished: "Finished",
  ranked: "Ranked",
  unfinished: "Did not finish",
  eliminated: "Eliminated",
  left: "Left",
  kicked: "Removed",
  disconnected: "Disconnected",
  removed: "Taken out",
};

/** Each badge is an element of its own, so no name can imitate one. */
export function driverName(who: { name: string | null; car: string }, ...badges: Child[]) {
  const shown = badges.filter(Boolean).map((text) => h("small", "badge", text));
  return h("span", "who", h("b", {}, who.name || who.car), ...shown);
}

export function resultsTable(rows: Row[], ownCar?: string | null): HTMLElement {
  const scored = rows.some(({ score }) => score !== null);
  const lapped = rows.some(({ laps }) => laps > 1);
  const headings = ["", "Driver", "Result", ...(scored ? ["Score"] : lapped ? ["Best lap"] : [])];
  const line = (row: Row): HTMLElement => {
    const { position, seconds, ending, score, bestLapSeconds: best, laps } = row;
    const short = h(
      "span",
      { className: "unfinished", title: count(laps, "lap") },
      ENDINGS[ending],
    );
    const cells = [
      String(position),
      driverName(row, row.bot && "bot"),
      seconds === null ? short : clock(seconds),
      scored ? score !== null && rounded(score, 3) : best !== null && clock(best),
    ];
    return tableRow("td", cells.slice(0, headings.length), row.car === ownCar ? "own" : "");
  };
  return h("table", { ariaLabel: "Results" }, tableRow("th", headings), ...rows.map(line));
}
