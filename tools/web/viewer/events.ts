/** Which of the simulation's events matter, and how they read. */
import type { Client, WorldEvent } from "camber-client";
import { facts, nameOf, rounded } from "./format.js";

const FROM_A_POOL = /:\d+$/;
const TELLING = [
  "surface",
  "otherEntityId",
  "lap",
  "position",
  "seconds",
  "reason",
  "component",
  "name",
  "button",
  "class",
  "line",
  "message",
];

export function isOfTheRoad(type: string): boolean {
  return /^(pool|roadTreadmill|roadSpawner)\./.test(type);
}

/** The road's and the traffic's events come several a second, and would drown the rest. */
export function isRoutine({ type, entityId = "", otherEntityId = entityId }: WorldEvent): boolean {
  const amongTraffic = FROM_A_POOL.test(entityId) && FROM_A_POOL.test(String(otherEntityId));
  return amongTraffic || isOfTheRoad(type);
}

/** A game's own event has it in its data. */
function subjectOf(event: WorldEvent): string | undefined {
  const id = event.entityId ?? (event.data as Partial<WorldEvent> | null)?.entityId;
  return typeof id === "string" ? id : undefined;
}

/** The seat that it happened to, if any. */
export function carOf({ scene }: Client, event: WorldEvent): string | undefined {
  const isSeat = (id: unknown): id is string =>
    typeof id === "string" &&
    Boolean(scene.entities.get(id.replace(/#\d+$/, ""))?.tags?.includes("player"));
  return [subjectOf(event), event.otherEntityId].find(isSeat);
}

export function describeEvent(client: Client, event: WorldEvent): string {
  const told = TELLING.filter((key) => key in event).map((key) => {
    const value = event[key];
    if (typeof value === "number") return `${key} ${rounded(value)}`;
    return key === "otherEntityId" ? nameOf(client, String(value)) : String(value);
  });
  const about = subjectOf(event);
  return facts(about && nameOf(client, about), ...told);
}
