/** The home screen's lists. */
import { linkTo, type Place } from "../address.js";
import { type Child, h, setRows } from "../dom.js";
import { explainInOneLine } from "../failure.js";

export const REFRESH_MS = 2000;

export function link(label: string, place: Place, className = "button"): HTMLElement {
  return h("a", { className, href: linkTo(place) }, label);
}

export function row(title: string, lines: Child[], ...actions: Child[]): HTMLElement {
  const details = lines.filter(Boolean).map((line) => h("small", {}, line));
  return h("li", {}, h("div", {}, h("b", {}, title), ...details), ...actions);
}

export const emptyRow = (text: string): HTMLElement => h("li", "empty", text);

export function problemRow(cause: unknown): HTMLElement {
  return h("li", { className: "problem", role: "alert" }, explainInOneLine(cause));
}

/** A list that keeps itself up to date, through outages too. */
export class LiveList {
  readonly element = h("ul", "rows");
  #timer?: ReturnType<typeof setTimeout>;
  #asked = 0;

  /** `read` is told whether its answer is still the one that is wanted. */
  constructor(
    private readonly read: (isWanted: () => boolean) => Promise<HTMLElement[]>,
    private readonly signal: AbortSignal,
  ) {
    this.refresh();
  }

  refresh(afterMs = 0): void {
    const asked = ++this.#asked;
    const isWanted = (): boolean => asked === this.#asked && !this.signal.aborted;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const rows = await this.read(isWanted).catch((cause) => [problemRow(cause)]);
      if (!isWanted()) return;
      setRows(this.element, rows);
      this.refresh(REFRESH_MS);
    }, afterMs);
  }
}
