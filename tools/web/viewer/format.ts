/** How numbers, names and failures read on screen. */
import { CamberError, type Client } from "camber-client";

/** As 1:05.20. */
export function clock(seconds: number, decimals = 2): string {
  const rounded = Number(Math.max(seconds, 0).toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function nameOf(client: Client, car: string): string {
  return client.players.find((player) => player.car === car)?.name || car;
}

const HEADLINES: Record<string, string> = {
  unreachable: "The server cannot be reached",
  lost: "The connection is lost",
  bad_resume: "The connection was lost, and the seat has been given up",
  room_full: "The room is full",
  seat_taken: "That seat is taken",
  unauthorized: "The token is refused",
  forbidden: "That is not allowed",
  not_found: "That is not on this server",
  overloaded: "The server is too busy",
  shutdown: "The connection is lost: the server has shut down",
  kicked: "A director has removed you from the room",
  closed: "The room has been closed",
  replaced: "Your seat was taken back in another window",
};

export function explain(cause: unknown): { headline: string; detail: string } {
  const headline = (cause instanceof CamberError && HEADLINES[cause.code]) || "That did not work";
  return { headline, detail: cause instanceof Error ? cause.message : String(cause) };
}
