import type { Pose } from "camber-client";
import { Group, type Object3D, type Raycaster } from "three";
import { discard } from "./kit.js";

/** Pools hand the same ids out again, so a model that has left waits this many frames for its return. */
const KEPT_FRAMES = 2000;

export interface Role<Item> {
  /** All that the model depends on. When this changes, the model is built again. */
  look(item: Item): unknown;
  build(item: Item): Object3D;
  /** Called after the model has been given the item's pose. */
  adjust?(model: Object3D, item: Item): void;
}

/** Keeps one model for each item of a list in the view. */
export class Cast<Item extends Pose> extends Group {
  readonly #members = new Map<string, { model: Object3D; look: string; seen: number }>();
  #frame = 0;

  constructor(private readonly role: Role<Item>) {
    super();
  }

  update(items: Item[]): void {
    this.#frame++;
    for (const item of items) {
      const model = this.#modelOf(item);
      model.position.set(item.x, item.y, item.z);
      model.rotation.set(0, item.yaw, 0);
      this.role.adjust?.(model, item);
    }
    for (const [id, { model, seen }] of this.#members) {
      model.visible = seen === this.#frame;
      if (this.#frame - seen < KEPT_FRAMES) continue;
      discard(model);
      this.#members.delete(id);
    }
  }

  hits(ray: Raycaster): { id: string; distance: number }[] {
    return [...this.#members]
      .filter(([, { model }]) => model.visible)
      .flatMap(([id, { model }]) =>
        ray.intersectObject(model).map(({ distance }) => ({ id, distance })),
      );
  }

  #modelOf(item: Item): Object3D {
    const look = JSON.stringify(this.role.look(item));
    const held = this.#members.get(item.id);
    if (held && held.look !== look) discard(held.model);
    const model = held?.look === look ? held.model : this.role.build(item);
    if (!model.parent) this.add(model);
    this.#members.set(item.id, { model, look, seen: this.#frame });
    return model;
  }
}
