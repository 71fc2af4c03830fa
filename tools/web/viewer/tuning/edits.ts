/** What this tab has tuned, so that it can be reset, and set again in a rematch. */
import type { Client } from "camber-client";
import { attempt } from "../panels/toast.js";
import type { Director } from "./director.js";
import { entityNow, type Owner, ownerOf } from "./owner.js";
import { isSame, keyOf, type Prop, readProp, runOf } from "./props.js";

interface Edit extends Prop {
  value: unknown;
  original: unknown;
  owner: Owner;
  /** Someone else has set it since, and `value` is theirs. It can still be reset. */
  overruled?: boolean;
}

const KEY = "tuning";

export class Edits {
  readonly #all: Map<string, Edit>;
  /** What anyone has last set each edited prop to, since the last welcome. */
  readonly #heard = new Map<string, unknown>();
  #room: string;
  #run: string;

  /** It takes up those from before a reload, if the run is still the same. */
  constructor(
    private readonly client: Client,
    private readonly director: Director,
  ) {
    const { run, edits } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    this.#room = client.welcome.room;
    this.#run = runOf(client);
    this.#all = new Map(run === this.#run ? edits : []);
    client.on("welcome", () => this.#heard.clear());
    client.on("component.changed", ({ entityId, component, props }) => {
      for (const [name, value] of Object.entries(props as object)) {
        const key = keyOf({ entityId, component, name });
        if (this.#all.has(key)) this.#heard.set(key, value);
      }
    });
    client.on("snapshot", () => (this.#run === runOf(client) ? this.#review() : this.#carryOver()));
    this.#review();
  }

  get(prop: Prop): Edit | undefined {
    return this.#all.get(keyOf(prop));
  }

  get all(): Edit[] {
    return [...this.#all.values()];
  }

  /** `before` is what the prop was until now. It is noted at once, lest the run end before the answer. */
  async set(prop: Prop, value: unknown, before: unknown): Promise<void> {
    const last = this.get(prop);
    const original = last?.original ?? before;
    const edit = { ...prop, value, original, owner: ownerOf(this.client, prop.entityId) };
    this.#all.delete(keyOf(prop)); // They are set again in the order in which they were last made.
    this.#all.set(keyOf(prop), edit);
    this.#store();
    try {
      await this.director.set(prop, value);
    } catch (refusal) {
      Object.assign(edit, last ?? { value: original });
      this.#store();
      throw refusal;
    }
  }

  /** The world tells of a change that was made while the tab was away, but Vars change in play. */
  #lastSet(edit: Edit): unknown {
    if (this.#heard.has(keyOf(edit))) return this.#heard.get(keyOf(edit));
    return edit.component === "Vars" ? edit.value : readProp(this.client, edit);
  }

  /** Gives way to others' changes, and forgets what is back at its original. */
  #review(): void {
    for (const [key, edit] of this.#all) {
      if (this.director.isSetting(edit)) continue;
      const value = this.#lastSet(edit);
      if (isSame(value, edit.original)) this.#all.delete(key);
      else if (!isSame(value, edit.value)) Object.assign(edit, { value, overruled: true });
      else continue;
      this.#store();
    }
  }

  /** For a new run. It leaves behind what was for another room, another scene or another driver. */
  #carryOver(): void {
    const earlier = this.#room === this.client.welcome.room ? this.all : [];
    this.#room = this.client.welcome.room;
    this.#run = runOf(this.client);
    this.#all.clear();
    for (const old of earlier) {
      const entityId = entityNow(this.client, old.owner, old.entityId);
      if (!entityId || old.overruled) continue;
      const edit = { ...old, entityId };
      const now = readProp(this.client, edit);
      const fits = edit.component === "Vars" ? now !== undefined : isSame(now, edit.original);
      if (fits) this.#all.set(keyOf(edit), edit);
    }
    this.#store();
    for (const edit of this.all) attempt(this.director.set(edit, edit.value));
  }

  #store(): void {
    sessionStorage.setItem(KEY, JSON.stringify({ run: this.#run, edits: [...this.#all] }));
  }
}
