/** Every live prop of the scene, from the server's field tables. A change is sent as `set`. */
import type { Catalogue, Client, Field, View } from "camber-client";
import { api } from "../address.js";
import { arrange, button, h, labelled, setOptions } from "../dom.js";
import { facts, nameOf } from "../format.js";
import { sheet, showSheet } from "../panels/sheet.js";
import { complain } from "../panels/toast.js";
import { download } from "../share.js";
import { controlOf } from "./controls.js";
import { Director } from "./director.js";
import { Edits } from "./edits.js";
import { entityNow, type Owner, ownerOf } from "./owner.js";
import { componentsOf, isSame, keyOf, type Prop, readProp, runOf } from "./props.js";
import { SceneFile } from "./scene_file.js";

/** Vars have no table, so each is edited as what it now holds. */
function fieldsOfVars(vars: object): Record<string, Field> {
  const types: Record<string, string> = { number: "number", boolean: "boolean", string: "text" };
  const fieldOf = (value: unknown) =>
    ({ type: types[typeof value] ?? "list", live: true, help: "A variable of the game." }) as Field;
  return Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, fieldOf(value)]));
}

export class Tuning {
  readonly #entity = h("select", { ariaLabel: "Entity" });
  readonly #component = h("select", { ariaLabel: "Component" });
  readonly #props = h("div", "props");
  readonly #save = button("Save the scene", () => download(this.#file.blob(), "scene.json"));
  readonly element = sheet(
    "Tuning",
    "tuning",
    h("div", "pair", this.#entity, this.#component),
    this.#props,
    this.#save,
  );
  readonly #director: Director;
  readonly #edits: Edits;
  readonly #file: SceneFile;
  /** For each row, what brings it up to date. */
  readonly #refreshes = new WeakMap<Element, () => void>();
  #catalogue?: Catalogue;
  #chosenEntity?: { id: string; owner: Owner; run: string };
  #chosenComponent = "CarDrive";

  constructor(private readonly client: Client) {
    this.#director = new Director(client);
    this.#edits = new Edits(client, this.#director);
    this.#file = new SceneFile(client, this.#edits);
    this.#entity.onchange = this.#component.onchange = () => {
      this.#choose(this.#entity.value);
      this.#chosenComponent = this.#component.value;
    };
    this.#props.onkeyup = ({ key, target }) => key !== "Enter" || (target as HTMLElement).blur();
    client.on("welcome", () => {
      const chosen = this.#chosenEntity;
      if (chosen && chosen.run !== runOf(client))
        this.#choose(entityNow(client, chosen.owner, chosen.id));
    });
  }

  async toggle(): Promise<void> {
    showSheet(this.element);
    this.#catalogue ??= await api().catalogue(this.client.welcome.rules);
  }

  update({ cars, car }: View): void {
    if (this.element.hidden || !this.#catalogue) return;
    const seats = cars.filter(({ kind }) => kind === "driver").map(({ id }) => id);
    const ids = [...seats, ...this.client.scene.entities.keys()];
    const label = (id: string) =>
      facts(id, nameOf(this.client, id) !== id && nameOf(this.client, id));
    const tunable = ids.filter((id) => this.#partsOf(id).length > 0);
    const own = this.client.welcome.car ?? car?.id;
    setOptions(
      this.#entity,
      new Map(tunable.map((id) => [id, label(id)])),
      this.#chosenEntity?.id ?? own,
    );
    const entityId = this.#entity.value;
    const parts = new Map(this.#partsOf(entityId).map((name) => [name, name]));
    setOptions(this.#component, parts, this.#chosenComponent);

    const component = this.#component.value;
    const rows = new Map(
      this.#liveFields(entityId, component).map(([name, field]) => {
        const prop = { entityId, component, name };
        return [keyOf(prop), () => this.#row(prop, field)];
      }),
    );
    arrange(this.#props, [...rows.keys()], (key) => rows.get(key)?.() as HTMLElement);
    for (const row of this.#props.children) this.#refreshes.get(row)?.();
  }

  /** With none, the panel shows one's own car. */
  #choose(id?: string): void {
    const { client } = this;
    this.#chosenEntity = id ? { id, owner: ownerOf(client, id), run: runOf(client) } : undefined;
  }

  #liveFields(id: string, component: string): [string, Field][] {
    const fields =
      component === "Vars"
        ? fieldsOfVars(componentsOf(this.client, id).Vars ?? {})
        : (this.#catalogue?.components[component]?.fields ?? {});
    return Object.entries(fields).filter(([, field]) => field.live);
  }

  #partsOf(id: string): string[] {
    const names = Object.keys(componentsOf(this.client, id));
    return names.filter((name) => this.#liveFields(id, name).length > 0);
  }

  /**
   * A control is written to only when it differs from the world, and never under the user's hand or
   * while their change is on its way.
   */
  #row(prop: Prop, field: Field): HTMLElement {
    const present = (): unknown => readProp(this.client, prop) ?? field.default;
    let shown = present();
    const show = (value: unknown): void => {
      shown = value;
      control.show(value);
    };
    const change = (value: unknown): void => {
      // Chromium enters a half-typed value as its row is removed, when the seat may be another's.
      if (prop.entityId !== this.#entity.value) return;
      shown = value;
      this.#edits.set(prop, value, present()).catch((cause) => {
        if (!this.#director.isSetting(prop)) show(present());
        complain(cause);
      });
    };
    const putBack = (): void => {
      show(this.#edits.get(prop)?.original ?? shown);
      change(shown);
    };
    const control = controlOf(prop.name, field, this.#edits.get(prop)?.original ?? shown, change);
    const reset = button("↺", putBack, "reset");
    Object.assign(reset, { ariaLabel: `Reset ${prop.name}`, tabIndex: -1 });
    const label = labelled(
      field.unit ? `${prop.name} (${field.unit})` : prop.name,
      control.element,
    );
    const row = h("div", { title: field.help }, label, reset);
    control.show(shown);
    this.#refreshes.set(row, () => {
      reset.disabled = !this.#edits.get(prop);
      const inHand = label.querySelector(":focus:not([type=range]), :active");
      if (!inHand && !this.#director.isSetting(prop) && !isSame(shown, present())) show(present());
    });
    return row;
  }
}
