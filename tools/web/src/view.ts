import type { Car, World } from "./snapshot.js";

/**
 * The world to draw now. Every x, y and z in it is relative to the followed car, so that float32
 * holds them well however far that has gone.
 */
export interface View extends World {
  /** Where the followed car is in the world. Put fixed scenery, like a track, at minus this. */
  origin: { x: number; y: number; z: number };
  /** The followed car, which is in `cars` too. If it is not in the world, another driver. */
  car?: Car;
}

/** Moves all of `world`, which becomes the view. `lastOrigin` stays while there is no driver. */
export function centre(world: World, followed: string | null, lastOrigin: View["origin"]): View {
  const { cars, slabs, patches, obstacles, triggers, props } = world;
  const car = cars.find(({ id }) => id === followed) ?? cars.find(({ kind }) => kind === "driver");
  const { x, y, z } = car ?? lastOrigin;
  for (const list of [cars, slabs, patches, obstacles, triggers, props]) {
    for (const item of list) {
      item.x -= x;
      item.y -= y;
      item.z -= z;
    }
  }
  return Object.assign(world, { origin: { x, y, z }, car });
}
