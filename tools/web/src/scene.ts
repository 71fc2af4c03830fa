import type { Entity, OwnProps, WorldEvent } from "./snapshot.js";

export interface SceneEntity {
  tags?: string[];
  /** False while it is parked. */
  active?: boolean;
  components: Record<string, Record<string, unknown> | undefined>;
  data?: unknown;
}

type Components = SceneEntity["components"];
type Overlay = NonNullable<OwnProps["entities"][string]>;

/** The scene of the last welcome, kept up to date from snapshots and their events. */
export class Scene {
  readonly entities: Map<string, SceneEntity>;
  readonly hasTrack: boolean;
  /** With `left`, +X is to the right when facing +Z, as in Babylon.js. three.js is `right`. */
  readonly handedness: "left" | "right";
  /** Rises with each change. */
  revision = 0;
  /** Each of the scene's seats as it was written, which is what its clones are copies of. */
  readonly #seats = new Map<string, Components>();
  readonly #own = new Map<string, Overlay>();

  constructor(document: object) {
    const { entities = document } = document as { entities?: object };
    const flat = "components" in entities || "tags" in entities; // an entity called "entities"
    this.entities = new Map(Object.entries(flat ? document : entities));
    for (const [id, { tags, components }] of this.entities)
      if (tags?.includes("player") && !components?.Pool) this.#seats.set(id, components);
    this.hasTrack = this.find("Track") !== undefined;
    const chosen = this.find("Rules")?.handedness as Scene["handedness"] | undefined;
    this.handedness = chosen ?? (this.hasTrack ? "right" : "left");
  }

  /** The props of the first enabled component of that name. */
  find(component: string): Record<string, unknown> | undefined {
    for (const entity of this.entities.values()) {
      const props = entity.components?.[component];
      if (props && props.enabled !== false) return props;
    }
    return undefined;
  }

  /** The components of something in a snapshot: its source's, with its own props laid over them. */
  componentsOf({ id, source = id }: Pick<Entity, "id" | "source">): Components {
    const shared = this.#seats.get(source) ?? this.entities.get(source)?.components ?? {};
    const own = this.#own.get(id);
    return own ? overlay(shared, own) : shared;
  }

  /** What sets a seat or a pool's instance apart from its source. A `null` is what it lacks. */
  ownOf(id: string): Overlay {
    return this.#own.get(id) ?? {};
  }

  /** The client calls this with a snapshot's `own`, before its events. */
  take({ whole, entities, authored = {} }: OwnProps): void {
    const touched = [...(whole ? this.#own.keys() : []), ...Object.keys(entities)];
    if (whole) this.#own.clear();
    for (const [id, components] of Object.entries(authored)) this.#seats.set(id, components);
    for (const [id, own] of Object.entries(entities)) {
      if (own) this.#own.set(id, own);
      else this.#own.delete(id);
    }
    for (const id of touched) {
      const seat = this.#seats.has(id) && this.entities.get(id);
      if (!seat) continue;
      const { Vars } = seat.components;
      seat.components = { ...this.componentsOf({ id }), ...(Vars && { Vars }) };
    }
    this.revision++;
  }

  /** The client calls this with each event. */
  follow(event: WorldEvent): void {
    const { type, entityId = "", component, props, tags, components, data } = event;
    const held = this.entities.get(entityId);
    if (type === "entity.added") {
      const added = { tags, components: { ...(components as object) } } as SceneEntity;
      this.entities.set(entityId, data === undefined ? added : { ...added, data });
    } else if (!held) {
      return;
    } else if (type === "component.changed") {
      change(held, String(component), props as object);
    } else if (type === "entity.moved") {
      move(held, event);
    } else if (type === "entity.active.changed") {
      held.active = Boolean(event.active);
    } else if (type === "entity.removed") {
      this.entities.delete(entityId);
    } else {
      return;
    }
    this.revision++;
  }
}

function overlay(shared: Components, own: Overlay): Components {
  const all = { ...shared };
  for (const [name, props] of Object.entries(own)) {
    const merged = Object.entries({ ...shared[name], ...props });
    if (props) all[name] = Object.fromEntries(merged.filter(([key]) => props[key] !== null));
    else delete all[name];
  }
  return all;
}

/** It replaces the entity's components, since a seat's clones share the old ones. */
function change(entity: SceneEntity, name: string, props: object): void {
  entity.components = { ...entity.components, [name]: { ...entity.components[name], ...props } };
}

function move(entity: SceneEntity, { x, y, z, yaw }: WorldEvent): void {
  const { MeshPrimitive, Obstacle } = entity.components;
  const [pitch, , roll] = Array.isArray(MeshPrimitive?.rotation)
    ? MeshPrimitive.rotation
    : [0, 0, 0];
  if (MeshPrimitive)
    change(entity, "MeshPrimitive", { position: [x, y, z], rotation: [pitch, yaw, roll] });
  if (Obstacle) change(entity, "Obstacle", { center: [x, z] });
}
