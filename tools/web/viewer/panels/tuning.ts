/** Every live prop of the scene, from the server's field tables. A change is sent as `set`. */
import { CamberError, type Catalogue, type Client, connect, type Field } from "camber-client";
import { api, server, setting } from "../address.js";
import { h, labelled, select } from "../dom.js";
import { attempt } from "./toast.js";

const SLIDER_STEPS = 200;
/** A field's range is what loads, not what is sensible, so a slider spans this many times its value. */
const SLIDER_REACH = 3;

type Send = (value: unknown) => void;

function numberControl(field: Field, value: unknown, send: Send): HTMLElement {
  const { min = -Infinity, max = Infinity } = field;
  const reach =
    SLIDER_REACH * Math.max(Math.abs(Number(value ?? 0)), Math.abs(Number(field.default ?? 0))) ||
    10;
  const [low, high] = [Math.max(min, -reach), Math.min(max, reach)];
  const fine = 10 ** Math.floor(Math.log10((high - low) / SLIDER_STEPS || 1));
  const step = String(field.type === "integer" ? 1 : fine);
  const text = String(value ?? "");
  const slider = h("input", {
    type: "range",
    min: `${low}`,
    max: `${high}`,
    step,
    value: text,
    tabIndex: -1,
  });
  const box = h("input", { type: "number", step: "any", value: text });
  slider.oninput = () => {
    box.value = slider.value;
  };
  slider.onchange = box.onchange = () => {
    if (box.value === "") return;
    slider.value = box.value;
    send(box.valueAsNumber);
  };
  return h("span", "number", box, slider);
}

/** Vectors, colours and the like are edited as JSON, or as bare text where that is not JSON. */
function textControl(field: Field, value: unknown, send: Send): HTMLElement {
  const box = h("input", {
    value: typeof value === "string" ? value : (JSON.stringify(value) ?? ""),
  });
  box.onchange = () => {
    try {
      send(field.type === "text" ? box.value : JSON.parse(box.value));
    } catch {
      send(box.value);
    }
  };
  return box;
}

function control(name: string, field: Field, value: unknown, send: Send): HTMLElement {
  if (field.type === "number" || field.type === "integer") return numberControl(field, value, send);
  if (field.type === "boolean") {
    const box = h("input", {
      type: "checkbox",
      checked: value === true,
      onchange: () => send(box.checked),
    });
    return box;
  }
  if (!field.choices) return textControl(field, value, send);
  const menu = select(name, field.choices, String(value));
  menu.onchange = () => send(menu.value);
  return menu;
}

/** Vars have no table, so each is edited as what it now holds. */
function fieldsOfVars(vars: object): Record<string, Field> {
  const types: Record<string, string> = { number: "number", boolean: "boolean", string: "text" };
  const fieldOf = (value: unknown) =>
    ({ type: types[typeof value] ?? "list", live: true, help: "A variable of the game." }) as Field;
  return Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, fieldOf(value)]));
}

export class Tuning {
  readonly element = h("section", { className: "panel tuning", hidden: true });
  #catalogue?: Catalogue;
  #director?: Client;
  #entity?: string;
  #component = "CarDrive";

  constructor(
    private readonly client: Client,
    private readonly signal: AbortSignal,
  ) {
    client.on("welcome", () => this.#render());
    client.on("component.changed", () => this.element.matches(":focus-within") || this.#render());
    // So that the keys drive again.
    this.element.onchange = ({ target }) => (target as HTMLElement).blur();
    signal.addEventListener("abort", () => this.#director?.leave());
  }

  toggle(): void {
    this.element.hidden = !this.element.hidden;
    attempt(this.#load());
  }

  async #load(): Promise<void> {
    this.#catalogue ??= await api().catalogue(this.client.welcome.rules);
    this.#render();
  }

  /** A script changes Vars with no event, so they come from the snapshot. */
  #propsOf(id: string, component: string): Record<string, unknown> {
    const live = component === "Vars" ? this.client.snapshot.vars?.[id] : undefined;
    return live ?? this.client.scene.entities.get(id)?.components[component] ?? {};
  }

  #liveFields(id: string, component: string): [string, Field][] {
    const fields =
      component === "Vars"
        ? fieldsOfVars(this.#propsOf(id, component))
        : (this.#catalogue?.components[component]?.fields ?? {});
    return Object.entries(fields).filter(([, field]) => field.live);
  }

  #render(): void {
    if (this.element.hidden) return;
    const { entities } = this.client.scene;
    const partsOf = (id: string): string[] =>
      Object.keys(entities.get(id)?.components ?? {}).filter(
        (name) => this.#liveFields(id, name).length,
      );
    const ids = [...entities.keys()].filter((id) => partsOf(id).length > 0);
    const entity = select("Entity", ids, this.#entity ?? this.client.view().car?.id ?? "");
    const component = select("Component", partsOf(entity.value), this.#component);
    entity.onchange = component.onchange = () => {
      this.#entity = entity.value;
      this.#component = component.value;
      this.#render();
    };
    const props = this.#propsOf(entity.value, component.value);
    const rows = this.#liveFields(entity.value, component.value).map(([name, field]) => {
      const send: Send = (value) =>
        attempt(this.#set(entity.value, component.value, { [name]: value }));
      const input = control(name, field, props[name] ?? field.default, send);
      const row = labelled(field.unit ? `${name} (${field.unit})` : name, input);
      row.title = field.help;
      return row;
    });
    const head = h("div", "head", h("h2", {}, "Tuning"));
    this.element.replaceChildren(
      head,
      h("div", "pair", entity, component),
      h("div", "props", ...rows),
    );
  }

  /** A client that may not direct opens a second connection that may, if its token allows. */
  async #set(entityId: string, component: string, props: object): Promise<void> {
    const { room } = this.client.welcome;
    const director = this.#director?.state === "joined" ? this.#director : this.client;
    try {
      await director.emit("set", { entityId, component, props });
    } catch (cause) {
      if (
        director !== this.client ||
        !(cause instanceof CamberError && cause.code === "forbidden")
      ) {
        this.#render();
        throw cause;
      }
      const options = {
        room,
        token: setting("token"),
        role: "director",
        stream: "delta",
        rate: 1,
      } as const;
      const second = await connect(server, options);
      this.#director?.leave();
      this.#director = second;
      if (this.signal.aborted) second.leave();
      else await this.#set(entityId, component, props);
    }
  }
}
