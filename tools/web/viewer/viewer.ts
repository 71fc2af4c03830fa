/** The page: the home screen, or a room, as the address says. */
import { CamberError, Client, type ConnectOptions } from "camber-client";
import { api, joinOf, type Place, readPlace, server, setting } from "./address.js";
import { showFailure, showWaiting } from "./dialog.js";
import { showHome } from "./home/home.js";
import { keepSeat, keptResume } from "./kept_seat.js";
import { showRoom } from "./room/room.js";

let visit = new AbortController();

/** Takes back the seat that this tab had, if the room still keeps it. */
async function join(options: ConnectOptions, signal: AbortSignal): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client(server, { ...options, name: setting("name"), token: setting("token") });
  signal.addEventListener("abort", () => client.leave());
  try {
    return await client.join();
  } catch (cause) {
    client.leave();
    if (!(options.resume && cause instanceof CamberError && cause.code === "bad_resume"))
      throw cause;
    return join({ ...options, resume: undefined }, signal);
  }
}

async function enter(place: Place, options: ConnectOptions, signal: AbortSignal): Promise<void> {
  showWaiting("Joining…");
  try {
    const drives = (options.role ?? "driver") === "driver";
    const resume = drives ? keptResume(options.room) : undefined;
    const client = await join({ ...options, resume }, signal);
    keepSeat(client, signal);
    showRoom(client, place, signal);
  } catch (cause) {
    if (!signal.aborted) showFailure(cause, options.room);
  }
}

/** The bare address of `camber replay serve` leads to its recording. */
async function frontDoor(): Promise<Place> {
  const rooms = await api()
    .rooms()
    .catch(() => []);
  const plays = rooms.some(({ room, clock }) => room === "main" && clock === "playback");
  return plays ? { room: "main", role: "spectator" } : {};
}

async function route(): Promise<void> {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.body.replaceChildren();
  const given = readPlace();
  const place = joinOf(given) || "home" in given ? given : await frontDoor();
  const options = joinOf(place);
  if (signal.aborted) return;
  if (options) await enter(place, options, signal);
  else showHome(place, signal);
}

addEventListener("hashchange", route);
addEventListener("pageshow", (event) => event.persisted && route());
route();
