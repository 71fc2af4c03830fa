/** Names a prop of the world, and reads it. */
import type { Client } from "camber-client";

export interface Prop {
  entityId: string;
  component: string;
  name: string;
}

export const keyOf = ({ entityId, component, name }: Prop): string =>
  JSON.stringify([entityId, component, name]);

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Seats and ticks mean something only within one run. */
export const runOf = ({ welcome }: Client): string =>
  `${welcome.room} ${welcome.run} ${welcome.runNumber}`;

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
