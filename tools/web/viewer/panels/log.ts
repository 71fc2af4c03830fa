/** The simulation's last events. */
import type { Client, WorldEvent } from "camber-client";
import { h, labelled } from "../dom.js";
import { nameOf } from "../format.js";

const KEPT = 200;
const OF_THE_ROAD = /^(pool|roadTreadmill|roadSpawner)\./;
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

/** The road's and the traffic's events come several a second, and would drown the rest. */
export function isRoutine({ type, entityId = "", otherEntityId = entityId }: WorldEvent): boolean {
  const amongTraffic = FROM_A_POOL.test(entityId) && FROM_A_POOL.test(String(otherEntityId));
  return amongTraffic || OF_THE_ROAD.test(type);
}

export function describeEvent(client: Client, event: WorldEvent): string {
  const facts = TELLING.filter((key) => key in event).map((key) => {
    const value = event[key];
    if (typeof value === "number") return `${key} ${Number(value.toFixed(2))}`;
    return key === "otherEntityId" ? nameOf(client, String(value)) : String(value);
  });
  const about = event.entityId ?? (event.data as Partial<WorldEvent> | null)?.entityId;
  return [about && nameOf(client, String(about)), ...facts].filter(Boolean).join(" · ");
}

export function eventLog(client: Client): HTMLElement {
  const all = h("input", { type: "checkbox" });
  const list = h("ol", { role: "log" });
  const add = (event: WorldEvent): void => {
    if (isRoutine(event) && !all.checked) return;
    const parts = [h("time", {}, String(event.tick)), h("b", {}, event.type)];
    list.prepend(h("li", { title: JSON.stringify(event) }, ...parts, describeEvent(client, event)));
    if (list.children.length > KEPT) list.lastChild?.remove();
  };
  /** After a seek back or a rematch, what has not happened yet. */
  const dropFuture = ({ tick }: { tick: number }): void => {
    if (tick >= client.snapshot.tick) return;
    for (const time of list.querySelectorAll("time"))
      if (Number(time.textContent) >= tick) time.parentElement?.remove();
  };
  client.on("welcome", dropFuture);
  client.on("playback", dropFuture);
  client.snapshot.events.forEach(add);
  client.on("event", add);
  const head = h("div", "head", h("h2", {}, "Events"), labelled("road and traffic too", all));
  return h("section", "panel log", head, list);
}
