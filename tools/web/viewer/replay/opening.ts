/** Where a replay opens: what its link names, or else what its reader most likely came for. */
import type { DriverChange, Mark, Playback } from "camber-client";
import { type Place, setting } from "../address.js";

/** A mark comes a moment after what it is about. */
const LEAD_IN_S = 2;
/** As `replay export --mark` cuts it. */
const CLIP_LEAD_S = 8;

interface Opening {
  /** It pauses there. Without one, it plays from the start. */
  tick?: number;
  car?: string;
  mark?: Mark;
}

/** The server has checked the token, so this only reads it. */
function ownAccount(): string | undefined {
  const claims = setting("token")?.split(".")[1]?.replaceAll("-", "+").replaceAll("_", "/");
  try {
    const bytes = Uint8Array.from(atob(claims ?? ""), (letter) => letter.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes)).sub;
  } catch {
    return undefined; // There is none, or the server has no secret and takes any.
  }
}

function arrivalOf(changes: DriverChange[], name?: string, account?: string): Opening | undefined {
  const own = changes.findLast(
    (each) =>
      each.change === "joined" &&
      ((name !== undefined && (each.name ?? each.account ?? each.car) === name) ||
        (account !== undefined && each.account === account)),
  );
  return own && { tick: own.tick + 1, car: own.car };
}

export function openingOf(
  place: Place,
  { marks, from }: Playback,
  changes: DriverChange[],
  tickRate: number,
): Opening {
  const before = (mark?: Mark): Opening | undefined =>
    mark && { tick: mark.tick - LEAD_IN_S * tickRate, car: mark.car ?? undefined, mark };
  const likely =
    before(marks.find(({ mark }) => String(mark) === place.mark)) ??
    arrivalOf(changes, place.driver) ??
    before(marks.find(({ tick }) => from > 0 && tick === from + CLIP_LEAD_S * tickRate)) ??
    before(marks.findLast(({ note }) => note !== null)) ??
    arrivalOf(changes, setting("name"), ownAccount()) ??
    before(marks.at(-1));
  const tick =
    place.tick && Number.isFinite(Number(place.tick)) ? Number(place.tick) : likely?.tick;
  return { tick, car: place.car ?? likely?.car, mark: likely?.mark };
}
