/** The rooms that are open. */
import { Api, CamberError, type RoomInfo } from "camber-client";
import { api } from "../address.js";
import { count, facts } from "../format.js";
import { emptyRow, LiveList, link, row } from "./rows.js";

function roomRow({ room, scene, seats, bots, drivers, spectators, phase, clock }: RoomInfo) {
  const watch = link("Watch", { room, role: "spectator" });
  if (clock === "playback") return row(room, [facts(scene, "a recording")], watch);
  const seated = `${drivers} of ${count(seats - bots, "seat")} taken`;
  const watching = spectators > 0 && `${spectators} watching`;
  return row(
    room,
    [facts(scene, seated, bots > 0 && count(bots, "bot"), watching, phase !== "open" && phase)],
    watch,
    clock === "realtime" && link("Drive", { room }, "button primary"),
  );
}

/** A token that is refused, as one is while it is typed, still leaves the rooms that all may see. */
function visibleRooms(): Promise<RoomInfo[]> {
  const own = api();
  return own.rooms().catch((cause) => {
    if (!(cause instanceof CamberError && cause.code === "unauthorized")) throw cause;
    return new Api(own.server).rooms();
  });
}

export function roomList(signal: AbortSignal): HTMLElement {
  const read = async (): Promise<HTMLElement[]> => {
    const rooms = await visibleRooms();
    return rooms.length > 0 ? rooms.map(roomRow) : [emptyRow("No room is open.")];
  };
  return new LiveList(read, signal).element;
}
