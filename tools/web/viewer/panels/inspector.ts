/** One entity's exact state, as the server has it, and the switches for what is drawn over the world. */
import { CamberError, type Client, type Inspection, type View } from "camber-client";
import { arrange, h, labelled, setOptions, setRows, setText } from "../dom.js";
import { explainInOneLine } from "../failure.js";
import { facts, nameOf, rounded } from "../format.js";
import { Loader } from "../loader.js";
import type { Overlay } from "../world/outlines.js";
import { sheet, showSheet } from "./sheet.js";

/** These come first, and open. */
const LEADING = ["Vars", "body"];

function fieldRow([name, value]: [string, unknown]): HTMLElement {
  const exact = typeof value === "string" ? value : JSON.stringify(value);
  const shown = typeof value === "number" ? rounded(value, 4) : exact;
  return h("div", {}, h("dt", {}, name), h("dd", { title: exact }, shown));
}

export class Inspector {
  readonly outlines = h("input", { type: "checkbox" });
  readonly rays = h("input", { type: "checkbox" });
  readonly #menu = h("select", { ariaLabel: "Inspected" });
  readonly #status = h("small");
  readonly #groups = h("div", "groups");
  readonly element = sheet(
    "State",
    "inspector",
    h("div", "pair", labelled("Outlines (O)", this.outlines), labelled("Rays (V)", this.rays)),
    h("div", "pair", this.#menu, this.#status),
    this.#groups,
  );
  readonly #states = new Loader((cause) => this.#fail(cause));
  readonly #readings = new Loader(() => {
    this.#ranges = undefined; // The car has left the world.
  });
  #picked?: string;
  #ranges?: Inspection;

  constructor(private readonly client: Client) {
    this.#menu.onchange = () => this.pick(this.#menu.value);
  }

  pick(entity: string): void {
    this.#picked = entity;
    showSheet(this.element, true);
  }

  overlay({ car }: View): Overlay {
    const ranges = this.rays.checked && this.#ranges?.entity === car?.id;
    return {
      outlines: this.outlines.checked,
      ranges: ranges ? this.#ranges?.ranges : undefined,
      picked: this.element.hidden ? undefined : this.#menu.value,
    };
  }

  update(view: View): void {
    const { car } = view;
    const { tick } = this.client.snapshot;
    if (this.rays.checked && car)
      this.#readings.want(`${car.id} ${tick}`, async () => {
        this.#ranges = await this.client.inspect(car.id, { ranges: true });
      });
    if (this.element.hidden) return;
    setOptions(this.#menu, this.#choices(view), this.#picked ?? car?.id);
    const id = this.#menu.value;
    this.#states.want(`${id} ${tick}`, async () => this.#show(await this.client.inspect(id)));
  }

  /** A pool's instances come and go too quickly for a menu, so those are picked by a click. */
  #choices({ cars }: View): Map<string, string> {
    const drivers = cars.filter(({ kind }) => kind === "driver").map(({ id }) => id);
    const ids = [...drivers, ...this.client.scene.entities.keys(), this.#picked ?? []].flat();
    const name = (id: string) => nameOf(this.client, id);
    return new Map(ids.map((id) => [id, facts(id, name(id) !== id && name(id))]));
  }

  #show({ tick, state }: Inspection): void {
    setText(this.#status, `tick ${tick}`);
    const groups = [...new Set([...LEADING, ...Object.keys(state)])].filter((name) => state[name]);
    arrange(this.#groups, groups, (name) =>
      h("details", { open: LEADING.includes(name) }, h("summary", {}, name), h("dl")),
    );
    this.#groups.querySelectorAll("dl").forEach((list, index) => {
      setRows(list, Object.entries(state[groups[index] ?? ""] ?? {}).map(fieldRow));
    });
  }

  #fail(cause: unknown): void {
    const absent = cause instanceof CamberError && cause.code === "not_found";
    setText(this.#status, absent ? "not in the world" : explainInOneLine(cause));
    arrange(this.#groups, [], () => h("div"));
  }
}
