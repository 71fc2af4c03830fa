/** How a failure reads to a player, who has never seen the protocol. */
import { CamberError } from "camber-client";
import { setting } from "./address.js";

/** The first that fits counts. Without a `detail`, the server's own words say the most. */
const WORDINGS: [code: string, cause: RegExp, headline: string, detail?: string][] = [
  ["unreachable", /./, "The server cannot be reached", "It may be down, or your network may be."],
  ["no_wasm", /./, "The server cannot be reached", "The simulation could not be loaded from it."],
  ["lost", /./, "The connection is lost", "The server has stopped answering."],
  ["shutdown", /./, "The server has shut down", "Try again once it is back."],
  ["overloaded", /stopping/, "The server is shutting down", "Try again once it is back."],
  ["overloaded", /./, "The server is too busy", "Try again in a moment."],
  ["restarted", /./, "The server has restarted", "The run that you were in ended when it stopped."],
  ["gone", /./, "The room is gone", "It closed while you were away, or the server has restarted."],
  [
    "bad_resume",
    /./,
    "Your seat has been given up",
    "You were away for too long, or the server has restarted.",
  ],
  ["room_full", /./, "The room is full", "Every seat is taken."],
  ["room_exists", /./, "That name is in use", "Choose another, or join the room that has it."],
  ["seat_taken", /./, "Your seat is taken", "You may be driving in another window."],
  ["replaced", /./, "Your seat has moved", "It was taken back in another window."],
  ["kicked", /./, "You have been removed from the room", "A director did that."],
  ["closed", /./, "The room has been closed", "Whoever runs it has ended it."],
  [
    "not_found",
    /no room|has been closed/,
    "There is no such room",
    "It has closed, or the link is wrong.",
  ],
  ["not_found", /no run/, "There is no such run", "It has been removed, or the link is wrong."],
  ["not_found", /queue/, "There is no such queue", "The link may be wrong."],
  ["not_found", /./, "That is not on this server"],
  ["unauthorized", /./, "The token is refused"],
  [
    "forbidden",
    /own drivers|playback room/,
    "That run is not yours",
    "Your token opens only the runs that you drove in.",
  ],
  [
    "forbidden",
    /^command: needs a director/,
    "You may not tune this room",
    "That is for its maker, and for directors.",
  ],
  [
    "forbidden",
    /^takeover/,
    "You may not take a car over",
    "That needs a token which may make rooms.",
  ],
  ["forbidden", /create/, "You may not make rooms", "Your token does not allow it."],
  ["forbidden", /./, "That is not allowed"],
  ["quota", /./, "That is too much at once"],
];

/** Without the name of the request before it, or the marks of code. */
function sentence(message: string): string {
  const words = message.replace(/^(create|say|mark|rename|start|token): /, "").replaceAll("`", "");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}${/[.?]$/.test(words) ? "" : "."}`;
}

export function explain(cause: unknown): { headline: string; detail: string } {
  const code = cause instanceof CamberError ? cause.code : "";
  const message = cause instanceof Error ? cause.message : String(cause);
  if (code === "unauthorized" && !setting("token"))
    return { headline: "This server needs a token", detail: "Ask whoever runs it for one." };
  const [, , headline = "That did not work", detail = sentence(message)] =
    WORDINGS.find(([known, pattern]) => known === code && pattern.test(message)) ?? [];
  return { headline, detail };
}

export function explainInOneLine(cause: unknown): string {
  const { headline, detail } = explain(cause);
  return `${headline}. ${detail}`;
}
