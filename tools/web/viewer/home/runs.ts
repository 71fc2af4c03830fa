/** The recorded runs, by search and in pages. */
import type { RunInfo } from "camber-client";
import { api } from "../address.js";
import { button, h } from "../dom.js";
import { clock, count, facts } from "../format.js";
import { emptyRow, LiveList, link, row } from "./rows.js";

const PAGE = 20;
const TYPING_MS = 200;

function winnerOf({ results: [first], outcome }: RunInfo): string | undefined {
  const won = first && (first.finished || (outcome === "complete" && first.ending === "ranked"));
  return won ? `won by ${first.name || first.car}` : undefined;
}

function parentLine({ parent, parentTick }: RunInfo): HTMLElement | undefined {
  if (!parent) return undefined;
  const tick = String(parentTick);
  return h(
    "span",
    {},
    "Branched from ",
    link(parent, { replay: parent, tick }, ""),
    ` at tick ${tick}`,
  );
}

/** If the search names one of its drivers, the link opens where they joined. */
function runRow(info: RunInfo, search: string): HTMLElement {
  const { run, scene, room, startedAt, ticks, tickRate, drivers, marks, state, pruned } = info;
  const started = new Date(startedAt).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const sought = (text: string | null) =>
    search && text?.toLowerCase().includes(search.toLowerCase());
  const mark = marks.find(({ note }) => sought(note));
  const driver = mark ? undefined : drivers.find(sought);
  const note = (mark ?? marks.findLast((each) => each.note))?.note;
  return row(
    facts(scene ?? "run", room, clock(ticks / tickRate, 0)),
    [
      facts(run, started, state !== "finished" && state),
      facts(winnerOf(info), drivers.join(", ")),
      marks.length > 0 && facts(count(marks.length, "mark"), note),
      parentLine(info),
    ],
    pruned
      ? h("small", {}, "pruned")
      : link("Replay", { replay: run, driver, mark: mark?.mark.toString() }),
  );
}

export class RunList {
  readonly #search = h("input", {
    type: "search",
    ariaLabel: "Search the runs",
    placeholder: "Search by driver, room, scene, id or note",
    maxLength: 60,
  });
  readonly #newer = button("Newer", () => this.#turn(this.#cursors.slice(0, -1)));
  readonly #older = button("Older", () => this.#turn([...this.#cursors, this.#next ?? ""]));
  readonly #pager = h("div", { className: "actions", hidden: true }, this.#newer, this.#older);
  readonly #list: LiveList;
  readonly element: HTMLElement;
  /** Of the last run on each page before this one. */
  #cursors: string[] = [];
  #next?: string;

  constructor(signal: AbortSignal) {
    this.#list = new LiveList((isWanted) => this.#read(isWanted), signal);
    this.#search.oninput = () => this.#turn([], TYPING_MS);
    this.element = h("div", "runs", this.#search, this.#list.element, this.#pager);
  }

  #turn(cursors: string[], afterMs = 0): void {
    this.#cursors = cursors;
    this.#newer.disabled = this.#older.disabled = true;
    this.#list.refresh(afterMs);
  }

  async #read(isWanted: () => boolean): Promise<HTMLElement[]> {
    const search = this.#search.value.trim();
    const runs = await api().runs({ search, before: this.#cursors.at(-1), limit: PAGE + 1 });
    // `camber replay serve` lists two files, one after the other.
    runs.reverse().sort((a, b) => b.startedAt.localeCompare(a.startedAt));
    if (isWanted()) {
      this.#next = runs.length > PAGE ? runs[PAGE - 1]?.cursor : undefined;
      this.#newer.disabled = this.#cursors.length === 0;
      this.#older.disabled = !this.#next;
      this.#pager.hidden = this.#newer.disabled && this.#older.disabled;
    }
    if (runs.length === 0)
      return [emptyRow(search ? "No run matches." : "Nothing is recorded yet.")];
    return runs.slice(0, PAGE).map((run) => runRow(run, search));
  }
}
