/** The scene as it stands, whoever has tuned it. */
import type { Client } from "camber-client";
import type { Edits } from "./edits.js";
import { runOf } from "./props.js";

export class SceneFile {
  /** By entity, what `set` has given its Vars in this run. A snapshot mixes that up with the play. */
  readonly #setVars = new Map<string, object>();

  constructor(
    private readonly client: Client,
    edits: Edits,
  ) {
    let run = runOf(client);
    for (const { entityId, component, name, value } of edits.all)
      if (component === "Vars") this.#noteVars(entityId, { [name]: value });
    client.on("component.changed", ({ entityId, component, props }) => {
      if (component === "Vars") this.#noteVars(entityId, props as object);
    });
    client.on("welcome", () => {
      if (run !== runOf(client)) this.#setVars.clear();
      run = runOf(client);
    });
  }

  /** What a seat was given goes to the seat or the class that it is a copy of, one's own seat's last. */
  blob(): Blob {
    const { scene, snapshot, welcome } = this.client;
    const entities = structuredClone(Object.fromEntries(scene.entities));
    const seats = snapshot.cars.filter(({ kind }) => kind === "driver");
    for (const { id, source = id } of seats) {
      // A seat of the scene that is in a class stays as it was written, which is what a copy has.
      if (source !== id && entities[id])
        entities[id].components = { ...scene.componentsOf({ id: "", source: id }) };
    }
    seats.sort((a, b) => Number(a.id === welcome.car) - Number(b.id === welcome.car));
    for (const { id, source = id } of seats) {
      const components = entities[source]?.components ?? {};
      const given = { ...scene.ownOf(id), Vars: this.#setVars.get(id) };
      for (const [name, props] of Object.entries(given)) {
        const values = Object.entries(props ?? {}).filter(([, value]) => value !== null);
        if (values.length > 0)
          components[name] = { ...components[name], ...Object.fromEntries(values) };
      }
    }
    return new Blob([JSON.stringify(entities, null, 2), "\n"], { type: "application/json" });
  }

  #noteVars(id: string, vars: object): void {
    this.#setVars.set(id, { ...this.#setVars.get(id), ...vars });
  }
}
