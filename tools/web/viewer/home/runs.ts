/** The recorded runs, by search and in pages. */
import type { RunInfo } from "camber-client";
import { api, showAddress } from "../address.js";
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

/** The first of those whose text has the most of the words, if any has one. */
function likeliest<Item>(items: Item[], words: string[], textOf: (item: Item) => string | null) {
  const score = (item: Item): number =>
    words.filter((word) => textOf(item)?.toLowerCase().includes(word.toLowerCase())).length;
  return items.filter(score).sort((a, b) => score(b) - score(a))[0];
}

/** If the search names one of its drivers, the link opens where they joined. */
function runRow(info: RunInfo, words: string[]): HTMLElement {
  const { run, scene, room, startedAt, ticks, tickRate, drivers, marks, state, pruned } = info;
  const started = new Date(startedAt).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const mark = likeliest(marks, words, ({ note }) => note);
  const driver = mark ? undefined : likeliest(drivers, words, (name) => name);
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

  /** The address keeps the search, so that Back returns to it. */
  constructor(search: string, signal: AbortSignal) {
    this.#search.value = search;
    this.#list = new LiveList((isWanted) => this.#read(isWanted), signal);
    this.#search.oninput = () => {
      showAddress({ home: "", search: this.#search.value || undefined });
      this.#turn([], TYPING_MS);
    };
    this.element = h("div", "runs", this.#search, this.#list.element, this.#pager);
  }

  #turn(cursors: string[], afterMs = 0): void {
    this.#cursors = cursors;
    this.#newer.disabled = this.#older.disabled = true;
    this.#list.refresh(afterMs);
  }

  async #read(isWanted: () => boolean): Promise<HTMLElement[]> {
    const words = this.#search.value.match(/\S+/g) ?? [];
    const search = words.join(" ");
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
    return runs.slice(0, PAGE).map((run) => runRow(run, words));
  }
}
