/** What there is to read about a moment: a mark's note, a desync's diff, or a script's line. */
import type { Client, Diff } from "camber-client";
import { api } from "../address.js";
import { button, h, tableRow } from "../dom.js";
import { explainInOneLine } from "../failure.js";
import { count } from "../format.js";
import { closeButton } from "../panels/sheet.js";
import type { Moment } from "./moments.js";

const LINES_AROUND = 2;

function diffTable({ differences, count: all }: Diff): HTMLElement {
  if (all === 0) return h("p", {}, "Its state has no field that differs from the server's.");
  const rows = differences.map(({ entity, field, a, b }) =>
    tableRow("td", [`${entity || "(world)"} ${field}`, JSON.stringify(a), JSON.stringify(b)]),
  );
  const head = tableRow("th", [`${count(all, "field")} in all`, "Server", "Client"]);
  return h("table", { className: "diff", ariaLabel: "Differences" }, head, ...rows);
}

function excerpt({ scene }: Client, line: number): HTMLElement {
  const { source = "", sourceName = "script" } = scene.find("Game") ?? {};
  const first = Math.max(line - LINES_AROUND, 1);
  const lines = String(source)
    .split("\n")
    .slice(first - 1, line + LINES_AROUND)
    .map((text, i) =>
      tableRow("td", [String(first + i), text], first + i === line ? "failed" : ""),
    );
  const caption = h("caption", {}, `${sourceName}:${line}`);
  return h("table", { className: "source", ariaLabel: "Script" }, caption, ...lines);
}

export class MomentCard {
  readonly element = h("section", { className: "panel card moment", hidden: true });
  #moment?: Moment;

  constructor(
    private readonly client: Client,
    private readonly visit: (moment: Moment) => void,
  ) {}

  get moment(): Moment | undefined {
    return this.element.hidden ? undefined : this.#moment;
  }

  hide(): void {
    this.element.hidden = true;
  }

  show(moment: Moment): void {
    this.element.hidden = false;
    if (moment === this.#moment) return;
    this.#moment = moment;
    const { title, detail, tick, kind, mark, line } = moment;
    const go = button(`tick ${tick}`, () => this.visit(moment), "jump");
    const body = h(
      "div",
      "scrolls",
      detail && h("p", {}, detail),
      !!line && excerpt(this.client, line),
    );
    const head = h(
      "div",
      "head",
      h("h2", {}, title),
      go,
      closeButton(() => this.hide()),
    );
    this.element.dataset.kind = kind;
    this.element.replaceChildren(head, body);
    if (!mark?.stateBytes) return;
    api()
      .diff(this.client.welcome.playback?.run ?? "", mark.mark)
      .then(diffTable, (cause) => h("p", "problem", explainInOneLine(cause)))
      .then((table) => body.append(table));
  }
}
