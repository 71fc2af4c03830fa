/** The form that makes a room. */
import { api, linkTo } from "../address.js";
import { h, labelled, optionsOf, select } from "../dom.js";
import { problemRow, REFRESH_MS } from "./rows.js";

/** Time enough to pass the link on. Whoever made the room can start sooner. */
const LOBBY_S = 120;

/** The list of rooms says so if the server is away. */
async function offerScenes(menu: HTMLSelectElement, signal: AbortSignal): Promise<void> {
  try {
    menu.append(...optionsOf(await api().scenes(), "highway"));
  } catch {
    setTimeout(() => signal.aborted || offerScenes(menu, signal), REFRESH_MS);
  }
}

export function roomForm(signal: AbortSignal): HTMLElement {
  const whole = (value: string, min: string) =>
    h("input", { type: "number", value, min, required: true });
  const scene = Object.assign(select("Scene", [], ""), { required: true });
  const room = h("input", { placeholder: "any", maxLength: 63 });
  const [players, bots, seed] = [whole("4", "1"), whole("3", "0"), whole("0", "0")];
  const listed = select("Listed", ["yes", "no"], "yes");
  const make = h("button", "primary", "Make the room and drive");
  const problems = h("ul", "rows");
  const onsubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    make.disabled = true;
    try {
      const made = await api().createRoom({
        room: room.value.trim() || undefined,
        scene: scene.value,
        seats: players.valueAsNumber + bots.valueAsNumber,
        bots: bots.valueAsNumber,
        seed: seed.valueAsNumber,
        listed: listed.value === "yes",
        host: true,
        lobbySeconds: LOBBY_S,
      });
      location.assign(linkTo({ room: made.room }));
    } catch (cause) {
      problems.replaceChildren(problemRow(cause));
      make.disabled = false;
    }
  };
  offerScenes(scene, signal);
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
    make,
    problems,
  );
}
