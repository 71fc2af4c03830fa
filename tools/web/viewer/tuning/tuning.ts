/** Every live prop of the scene, from the server's field tables. A change is sent as `set`. */
import type { Catalogue, Client, Field, View } from "camber-client";
import { api } from "../address.js";
import { arrange, button, h, labelled, setOptions } from "../dom.js";
import { facts, nameOf } from "../format.js";
import { sheet, showSheet } from "../panels/sheet.js";
import { attempt, complain } from "../panels/toast.js";
import { download } from "../share.js";
import { asText, controlOf } from "./controls.js";
import { Director } from "./director.js";
import { componentsOf, Edits, isSame, keyOf, type Prop, readProp } from "./edits.js";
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
  #chosen: { entity?: string; component: string } = { component: "CarDrive" };

  constructor(private readonly client: Client) {
    this.#director = new Director(client);
    this.#edits = new Edits(client);
    this.#file = new SceneFile(client, this.#edits);
    this.#entity.onchange = this.#component.onchange = () => {
      this.#chosen = { entity: this.#entity.value, component: this.#component.value };
    };
    this.#props.onkeyup = ({ key, target }) => key !== "Enter" || (target as HTMLElement).blur();
    let { run } = this.#edits;
    client.on("snapshot", () => {
      if (run === this.#edits.run) return;
      run = this.#edits.run;
      for (const edit of this.#edits.carryOver()) attempt(this.#send(edit, edit.value));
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
      this.#chosen.entity ?? own,
    );
    const entityId = this.#entity.value;
    const parts = new Map(this.#partsOf(entityId).map((name) => [name, name]));
    setOptions(this.#component, parts, this.#chosen.component);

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

  /** A control is written to only when the world's value changes, and never under the user's hand. */
  #row(prop: Prop, field: Field): HTMLElement {
    const present = (): unknown => readProp(this.client, prop) ?? field.default;
    let shown = present();
    const change = (value: unknown): Promise<void> => {
      const before = present();
      return this.#send(prop, value).then(
        () => this.#edits.note(prop, value, before),
        (cause) => {
          control.show(present());
          complain(cause);
        },
      );
    };
    const control = controlOf(prop.name, field, this.#edits.get(prop)?.original ?? shown, change);
    const reset = button("↺", () => change(this.#edits.get(prop)?.original), "reset");
    Object.assign(reset, { ariaLabel: `Reset ${prop.name}`, tabIndex: -1 });
    const label = labelled(
      field.unit ? `${prop.name} (${field.unit})` : prop.name,
      control.element,
    );
    const row = h("div", { title: field.help }, label, reset);
    control.show(shown);
    this.#refreshes.set(row, () => {
      reset.disabled = !this.#edits.get(prop);
      if (isSame(shown, present()) || label.querySelector(":focus:not([type=range]), :active"))
        return;
      shown = present();
      control.show(shown);
    });
    return row;
  }

  async #send(prop: Prop, value: unknown): Promise<void> {
    const { entityId, component, name } = prop;
    await this.#director.set(entityId, component, { [name]: value });
    const whose = nameOf(this.client, entityId);
    this.#director.tell(keyOf(prop), `set ${whose}'s ${name} to ${asText(value)}`);
  }
}
