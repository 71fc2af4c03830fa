/**
 * The page's state is in its fragment, which no server or proxy logs:
 * `#room=NAME&role=spectator&stream=delta&class=Truck`, `#match=QUEUE` or `#replay=RUN&tick=T`,
 * and `name` and `token`.
 */
import { Api, type ConnectOptions, type Role, type Stream } from "camber-client";

type Setting = "name" | "token";

export const server = new URL(".", location.href);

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

export function linkTo(place: Record<string, string>): string {
  return `#${new URLSearchParams(place)}`;
}

/** Changes the address, but not the screen. */
export function showAddress(place: Record<string, string>): void {
  history.replaceState(null, "", linkTo(place));
}

/** The tick of a recording that the address asks to stop at, if any. */
export function readTick(): number | undefined {
  const tick = new URLSearchParams(location.hash.slice(1)).get("tick");
  return tick ? Number(tick) : undefined;
}

/** What the address asks to join, if anything. It takes the settings out of the address. */
export function readAddress(): ConnectOptions | undefined {
  const match = new URLSearchParams(location.search).get("match");
  if (match)
    history.replaceState(
      null,
      "",
      `${location.pathname}${linkTo({ match })}&${location.hash.slice(1)}`,
    );
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { name, token, ...rest } = place;
  if (name) remember("name", name);
  if (token) remember("token", token);
  if (name || token) showAddress(rest);
  const stream = rest.stream as Stream | undefined;
  if (rest.replay) return { create: { replay: rest.replay }, role: "spectator", stream };
  if (rest.match) return { match: rest.match, stream, class: rest.class };
  if (!rest.room) return undefined;
  return { room: rest.room, role: rest.role as Role | undefined, stream, class: rest.class };
}
