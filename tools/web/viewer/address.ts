/** The page's state is in its fragment, which no server or proxy logs. docs/viewer.md has the keys. */
import { Api, type ConnectOptions, type Role, type Stream } from "camber-client";

type Setting = "name" | "token";
type Key =
  | "room"
  | "role"
  | "stream"
  | "class"
  | "match"
  | "replay"
  | "tick"
  | "car"
  | "mark"
  | "driver"
  | "home"
  | "search";
export type Place = Partial<Record<Key, string>>;

export const server = new URL(".", location.href);
export const HOME = "#home";

/** Settings last as long as the tab. */
export function setting(key: Setting): string | undefined {
  return sessionStorage.getItem(key) || undefined;
}

export function remember(key: Setting, value: string): void {
  sessionStorage.setItem(key, value.trim());
}

export function api(): Api {
  return new Api(server, setting("token"));
}

export function linkTo(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))}`;
}

/** The fragment that the screen was built from, or has since written. */
let shown = location.hash;

/** Changes the address, but not the screen. One that the user has just gone to is left alone. */
export function showAddress(place: Place): void {
  if (location.hash !== shown || shown === linkTo(place)) return;
  history.replaceState(null, "", linkTo(place));
  shown = location.hash;
}

/** Builds the screen anew. Unlike a reload, this works while the server is away. */
export function revisit(): void {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** It takes the settings out of the address. */
export function readPlace(): Place {
  const match = new URLSearchParams(location.search).get("match") ?? undefined;
  const { name, token, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const place = { match, ...rest };
  if (name) remember("name", name);
  if (token) remember("token", token);
  if (name || token || match) history.replaceState(null, "", location.pathname + linkTo(place));
  shown = location.hash;
  return place;
}

/** What the place asks to join, if anything. */
export function joinOf(place: Place): ConnectOptions | undefined {
  const stream = place.stream as Stream | undefined;
  if (place.replay) return { create: { replay: place.replay }, role: "spectator", stream };
  if (place.match) return { match: place.match, stream, class: place.class };
  if (!place.room) return undefined;
  return { room: place.room, role: place.role as Role | undefined, stream, class: place.class };
}
