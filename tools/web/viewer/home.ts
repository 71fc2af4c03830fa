/** The home screen: rooms to join, a form to make one, and recorded runs. */
import { Api, CamberError, type RoomInfo, type RunInfo } from "camber-client";
import { api, linkTo, remember, setting } from "./address.js";
import { h, labelled, optionsOf, select } from "./dom.js";
import { clock, count, explain } from "./format.js";

const REFRESH_MS = 2000;
const MAX_ROWS = 30;

function link(label: string, place: Record<string, string>, className = ""): HTMLElement {
  return h("a", { className: `button ${className}`, href: linkTo(place) }, label);
}

function row(title: string, facts: (string | false | null)[], ...actions: (HTMLElement | false)[]) {
  const words = h("div", {}, h("b", {}, title), h("small", {}, facts.filter(Boolean).join(" · ")));
  return h("li", {}, words, ...actions);
}

function roomRow({ room, scene, seats, bots, drivers, spectators, phase, clock }: RoomInfo) {
  if (clock === "playback")
    return row(room, [scene, "a recording"], link("Watch", { room, role: "spectator" }, "primary"));
  const seated = `${drivers} of ${count(seats - bots, "seat")} taken`;
  const watching = spectators > 0 && `${spectators} watching`;
  return row(
    room,
    [scene, seated, bots > 0 && count(bots, "bot"), watching, phase !== "open" && phase],
    link("Watch", { room, role: "spectator" }),
    clock === "realtime" && link("Drive", { room }, "primary"),
  );
}

function runRow({ run, scene, startedAt, ticks, tickRate, drivers, marks, state }: RunInfo) {
  const started = new Date(startedAt).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const marked = marks.length > 0 && count(marks.length, "mark");
  return row(
    `${scene ?? "run"} · ${clock(ticks / tickRate, 0)}`,
    [started, marked, state !== "finished" && state, drivers.join(", ")],
    link("Replay", { replay: run }),
  );
}

function problem(cause: unknown): HTMLElement {
  const { headline, detail } = explain(cause);
  return h("li", { className: "problem", role: "alert" }, `${headline}: ${detail}`);
}

/** A list that keeps itself up to date. It is redrawn only when it differs, which spares clicks. */
function liveList(read: () => Promise<HTMLElement[]>, empty: string, signal: AbortSignal) {
  const list = h("ul", "rows");
  const refresh = async (): Promise<void> => {
    if (signal.aborted) return;
    const rows = await read().catch((cause) => [problem(cause)]);
    if (rows.length === 0) rows.push(h("li", "empty", empty));
    rows.forEach((fresh, i) => {
      const old = list.children[i];
      if (!old) list.append(fresh);
      else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
    });
    while (list.children.length > rows.length) list.lastChild?.remove();
    setTimeout(refresh, REFRESH_MS);
  };
  refresh();
  return list;
}

/** A token that is refused, as one is while it is typed, still leaves the rooms that all may see. */
function visibleRooms(): Promise<RoomInfo[]> {
  const own = api();
  return own.rooms().catch((cause) => {
    if (!(cause instanceof CamberError && cause.code === "unauthorized")) throw cause;
    return new Api(own.server).rooms();
  });
}

function roomForm(): HTMLElement {
  const whole = (value: string, min: string) =>
    h("input", { type: "number", value, min, required: true });
  const scene = select("Scene", [], "");
  const room = h("input", { placeholder: "any", maxLength: 63 });
  const [players, bots, seed] = [whole("4", "1"), whole("3", "0"), whole("0", "0")];
  const listed = select("Listed", ["yes", "no"], "yes");
  const problems = h("ul", "rows");
  const fail = (cause: unknown): void => problems.replaceChildren(problem(cause));
  api()
    .scenes()
    .then((names) => scene.append(...optionsOf(names, "highway")), fail);
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    api()
      .createRoom({
        room: room.value || undefined,
        scene: scene.value,
        seats: players.valueAsNumber + bots.valueAsNumber,
        bots: bots.valueAsNumber,
        seed: seed.valueAsNumber,
        listed: listed.value === "yes",
      })
      .then((made) => location.assign(linkTo({ room: made.room })), fail);
  };
  return h(
    "form",
    { className: "maker", onsubmit },
    h(
      "div",
      "pair",
      labelled("Scene", scene),
      labelled("Room name", room),
      labelled("Listed", listed),
    ),
    h("div", "pair", labelled("Players", players), labelled("Bots", bots), labelled("Seed", seed)),
    h("button", "primary", "Make the room and drive"),
    problems,
  );
}

function settingField(key: "name" | "token", label: string, props: Partial<HTMLInputElement>) {
  const oninput = (): void => remember(key, input.value);
  const input = h("input", { ...props, value: setting(key) ?? "", oninput });
  return labelled(label, input);
}

export function showHome(signal: AbortSignal): void {
  document.title = "Camber";
  const rooms = async () => (await visibleRooms()).map(roomRow);
  const runs = async () =>
    (await api().runs({ limit: MAX_ROWS }))
      .filter(({ pruned }) => !pruned)
      .reverse()
      .map(runRow);
  const card = (title: string, body: HTMLElement) => h("section", "card", h("h2", {}, title), body);
  const header = h(
    "header",
    {},
    h("img", { src: "viewer/icon.svg", alt: "" }),
    h("div", {}, h("h1", {}, "Camber"), h("p", {}, "Drive live, or go back to any tick.")),
    settingField("name", "Your name", { placeholder: "Driver", maxLength: 63 }),
    settingField("token", "Token", { type: "password", placeholder: "if the server asks" }),
  );
  const left = h(
    "div",
    "column",
    card("Rooms", liveList(rooms, "No room is open.", signal)),
    card("New room", roomForm()),
  );
  const right = card("Recorded runs", liveList(runs, "Nothing is recorded yet.", signal));
  const licences = h("a", { href: "viewer/licences.txt" }, "Licences of the libraries and fonts");
  document.body.append(h("main", "home", header, left, right, h("footer", {}, licences)));
}
