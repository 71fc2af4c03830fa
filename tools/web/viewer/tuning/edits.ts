/** What this tab has tuned, so that it can be reset, and set again in a rematch. */
import type { Client } from "camber-client";

export interface Prop {
  entityId: string;
  component: string;
  name: string;
}

interface Edit extends Prop {
  value: unknown;
  original: unknown;
}

const KEY = "tuning";

export const keyOf = ({ entityId, component, name }: Prop): string =>
  JSON.stringify([entityId, component, name]);

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A seat has props of its own, even if it is a clone and so no entity of the scene. */
export function componentsOf({ scene, snapshot }: Client, id: string) {
  const car = snapshot.cars.find((each) => each.id === id && each.kind === "driver");
  const components = car ? scene.componentsOf(car) : (scene.entities.get(id)?.components ?? {});
  // A script changes Vars with no event, so they come from the snapshot.
  const Vars = snapshot.vars?.[id];
  return Vars ? { ...components, Vars } : components;
}

export function readProp(client: Client, { entityId, component, name }: Prop): unknown {
  return componentsOf(client, entityId)[component]?.[name];
}

export class Edits {
  readonly #all: Map<string, Edit>;

  /** It takes up those from before a reload, if the run is still the same. */
  constructor(private readonly client: Client) {
    const { run, edits } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    this.#all = new Map(run === this.run ? edits : []);
  }

  get run(): string {
    const { room, run, runNumber } = this.client.welcome;
    return `${room} ${run} ${runNumber}`;
  }

  get(prop: Prop): Edit | undefined {
    return this.#all.get(keyOf(prop));
  }

  /** `before` is what the prop was until now. A value that is back at its original is forgotten. */
  note(prop: Prop, value: unknown, before: unknown): void {
    const original = this.get(prop)?.original ?? before;
    if (isSame(value, original)) this.#all.delete(keyOf(prop));
    else this.#all.set(keyOf(prop), { ...prop, value, original });
    this.#store();
  }

  /** For a new run. It forgets those that were for another scene, and gives the rest. */
  carryOver(): Edit[] {
    for (const [key, edit] of this.#all) {
      const now = readProp(this.client, edit);
      const fits = edit.component === "Vars" ? now !== undefined : isSame(now, edit.original);
      if (!fits) this.#all.delete(key);
    }
    this.#store();
    return this.all;
  }

  get all(): Edit[] {
    return [...this.#all.values()];
  }

  #store(): void {
    sessionStorage.setItem(KEY, JSON.stringify({ run: this.run, edits: [...this.#all] }));
  }
}
