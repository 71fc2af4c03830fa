/** The ticks of a run that are worth a look: its marks, its notable events, and people's comings. */
import type { Client, DriverChange, Mark, WorldEvent } from "camber-client";
import { carOf, describeEvent, isRoutine } from "../events.js";
import { facts } from "../format.js";

/** Where two share a place on the timeline, the earlier kind here is shown. */
export const KINDS = ["mark", "error", "contact", "race", "patch", "driver", "game"] as const;
type Kind = (typeof KINDS)[number];

export const EVENT_KINDS: Record<string, Kind> = {
  "game.error": "error",
  "command.refused": "error",
  "car.contact": "contact",
  "surfacePatch.entered": "patch",
  "race.lap": "race",
  "race.started": "race",
  "race.finished": "race",
  "component.changed": "game",
  "trigger.entered": "game",
  "game.emit": "game",
};

export interface Moment {
  tick: number;
  kind: Kind;
  title: string;
  detail: string;
  car?: string;
  mark?: Mark;
  /** In the game's script. */
  line?: number;
}

export function momentOfMark(mark: Mark): Moment {
  const { tick, car, driver, note } = mark;
  const by = driver ?? car;
  // The server's own marks are nobody's, so no player's note can pass for one.
  const line = by ? undefined : /^game\.error: line (\d+)/.exec(note ?? "")?.[1];
  return {
    tick,
    kind: "mark",
    title: `Mark ${mark.mark}${by ? ` by ${by}` : ""}`,
    detail: mark.stateBytes ? "This client went out of step with the server." : (note ?? ""),
    car: car ?? undefined,
    mark,
    line: line ? Number(line) : undefined,
  };
}

export function momentsOfEvents(client: Client, events: WorldEvent[]): Moment[] {
  return events
    .filter((event) => !isRoutine(event))
    .map((event) => ({
      tick: event.tick,
      kind: EVENT_KINDS[event.type] ?? "game",
      title: event.type,
      detail: describeEvent(client, event),
      car: carOf(client, event),
      line: event.type === "game.error" ? Number(event.line) : undefined,
    }));
}

/** A car comes in the step after its driver does. To join a car that one is in is a rename. */
export function momentsOfDrivers(changes: DriverChange[], from: number): Moment[] {
  const lastOf = new Map<string, DriverChange>();
  return changes.flatMap((each) => {
    const { tick, car, name, change, bot } = each;
    const last = lastOf.get(car);
    lastOf.set(car, each);
    if (bot || tick <= from) return [];
    const renamed = change === "joined" && last && !last.bot && last.change !== "left";
    return {
      tick: change === "joined" ? tick + 1 : tick,
      kind: "driver",
      title: `Driver ${renamed ? "renamed" : change}`,
      detail: renamed ? `${last.name || car} is now ${name}` : facts(name, car),
      car,
    };
  });
}

export function inOrder(moments: Moment[]): Moment[] {
  return moments.sort((a, b) => a.tick - b.tick || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** The first of the nearest tick's, after `tick` or before it. */
export function neighbour(moments: Moment[], tick: number, way: 1 | -1): Moment | undefined {
  if (way > 0) return moments.find((each) => each.tick > tick);
  const earlier = moments.findLast((each) => each.tick < tick)?.tick;
  return moments.find((each) => each.tick === earlier);
}
