/** The screen of a room, live or played back: the world, with the panels over it. */
import { CamberError, type Client } from "camber-client";
import { showAddress } from "./address.js";
import { BestGhost } from "./best_ghost.js";
import { buttonKeys, listenToDriver, listenToShortcuts } from "./controls.js";
import { closeDialog, showFailure, showWaiting } from "./dialog.js";
import { button, h, setText } from "./dom.js";
import { Follower } from "./follow.js";
import { mayRestart } from "./lobby.js";
import { chat } from "./panels/chat.js";
import { GamePanel } from "./panels/game.js";
import { Gauges } from "./panels/gauges.js";
import { eventLog } from "./panels/log.js";
import { NameTags } from "./panels/name_tags.js";
import { Network } from "./panels/network.js";
import { RaceBoard } from "./panels/race.js";
import { downloadReport } from "./panels/report.js";
import { Timeline } from "./panels/timeline.js";
import { attempt, toasts } from "./panels/toast.js";
import { Tuning } from "./panels/tuning.js";
import { Stage } from "./world/stage.js";

const PANEL_MS = 100;

function toggle(panel: HTMLElement): void {
  panel.hidden = !panel.hidden;
}

/** A button and a key for each tool. */
function toolbar(tools: [label: string, key: string, act: () => void][], signal: AbortSignal) {
  const once = (act: () => void) => (event: KeyboardEvent) => event.repeat || act();
  listenToShortcuts(
    Object.fromEntries(tools.map(([, key, act]) => [`Key${key}`, once(act)])),
    signal,
  );
  const buttons = tools.map(([label, key, act]) =>
    button(h("span", {}, h("kbd", {}, key), label), act, `key-${key}`),
  );
  return h("nav", "tools", ...buttons);
}

/** It fades by itself, until it is asked for. */
function toggleHint(hint: HTMLElement): void {
  hint.hidden = hint.checkVisibility({ visibilityProperty: true });
  hint.classList.add("pinned");
}

function drivingKeys(client: Client): HTMLElement[] {
  const keys = [["WASD", "arrows or gamepad"], ...buttonKeys(client)];
  if (mayRestart(client)) keys.push(["⌫", "restart, when alone"]);
  return keys.map(([key, does]) => h("li", {}, h("kbd", {}, key), does));
}

function watchConnection(client: Client, signal: AbortSignal): void {
  client.on("state", ({ state, cause }) => {
    if (signal.aborted) return;
    if (state === "joined") closeDialog();
    else if (state === "resuming") showWaiting("The connection is lost", "Trying to get back in…");
    else if (cause?.code !== "not_found") showFailure(cause);
    else showFailure(new CamberError("lost", "the room has closed in the meantime"));
  });
  client.on("error", (error) => attempt(Promise.reject(error)));
}

export function showRoom(client: Client, signal: AbortSignal): void {
  const stage = new Stage(client, signal);
  const follower = new Follower(client);
  const tags = new NameTags(client, stage);
  const ghost = new BestGhost(client);
  const tuning = new Tuning(client, signal);
  const timeline = new Timeline(client, signal);
  const panels = [
    new Gauges(client),
    new GamePanel(client),
    new RaceBoard(client, signal),
    new Network(client),
    timeline,
  ];
  const log = eventLog(client);
  const [title, subtitle] = [h("b"), h("small")];
  const hint = h("ul", "hint");
  const tools = toolbar(
    [
      ["Keys", "H", () => toggleHint(hint)],
      ["Camera", "C", () => stage.camera.toggle()],
      ["Follow", "F", () => follower.next()],
      ["Events", "L", () => toggle(log)],
      ["Tune", "T", () => client.welcome.playback || tuning.toggle()],
      ["Bug report", "M", () => attempt(downloadReport(client))],
    ],
    signal,
  );
  const home = h("a", { href: "#" }, h("img", { src: "viewer/icon.svg", alt: "All rooms" }));
  const screen = h("main", "room", stage.canvas, tags.element, toasts, hint, log, tuning.element);
  screen.append(h("header", "panel", home, h("div", {}, title, subtitle)), tools);
  // A button that took the focus would take Space and Enter too.
  screen.onmousedown = ({ target }) => !(target as Element).closest("button");
  screen.append(chat(client), ghost.element, ...panels.map(({ element }) => element));

  const welcome = (): void => {
    const { room, run, car, playback, stream } = client.welcome;
    document.title = `${playback ? "Replay" : room} · Camber`;
    setText(title, playback ? "Replay" : room);
    setText(subtitle, (playback?.run ?? run) ? `run ${playback?.run ?? run}` : "not recorded");
    screen.classList.toggle("replaying", Boolean(playback));
    hint.hidden = !car;
    hint.replaceChildren(...drivingKeys(client));
    const chosen = client.players.find((player) => player.car === car)?.class;
    if (car)
      showAddress({
        room,
        ...(stream !== "mirror" && { stream }),
        ...(chosen && { class: chosen }),
      });
    stage.rebuild();
    timeline.rebuild();
  };
  client.on("welcome", welcome);
  watchConnection(client, signal);
  listenToDriver(client, signal);
  document.body.replaceChildren(screen);
  welcome();

  const updatePanels = setInterval(() => {
    const view = client.view();
    for (const panel of panels) panel.update(view);
  }, PANEL_MS);
  signal.addEventListener("abort", () => clearInterval(updatePanels));
  stage.run(
    (view) => ghost.update(view),
    (view) => tags.update(view),
  );
}
