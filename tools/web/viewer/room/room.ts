/** The screen of a room, live or played back: the world, with the panels over it. */
import type { Client, View } from "camber-client";
import { linkTo, type Place, showAddress } from "../address.js";
import { h, setText } from "../dom.js";
import { Follower } from "../follow.js";
import { listenToShortcuts, releaseFocusByKey } from "../input/shortcuts.js";
import { NameTags } from "../panels/name_tags.js";
import { ReportForm } from "../panels/report.js";
import { showSheet, smallScreen } from "../panels/sheet.js";
import { toasts } from "../panels/toast.js";
import { Toolbar } from "../panels/toolbar.js";
import { BestGhost } from "../race/best_ghost.js";
import { hasFreeSeat, ownPlayer } from "../race/terms.js";
import { Replay } from "../replay/replay.js";
import { Stage } from "../world/stage.js";
import { hud } from "./hud.js";
import { makePanels, type Panels } from "./panels.js";
import { roomTools } from "./tools.js";

const PANEL_MS = 100;

class RoomScreen {
  readonly #title = h("b");
  readonly #subtitle = h("small");
  readonly #takeSeat = h("a", { className: "button primary", hidden: true }, "Take a seat");
  readonly #panels: Panels;
  readonly #stage: Stage;
  readonly #follower: Follower;
  readonly #report: ReportForm;
  readonly #toolbar: Toolbar;
  readonly #replayOver = new AbortController();
  readonly #element = h("main", "room");
  #replay?: Replay;

  constructor(
    private readonly client: Client,
    place: Place,
    signal: AbortSignal,
  ) {
    this.#stage = new Stage(client, signal);
    this.#follower = new Follower(client);
    this.#panels = makePanels(client, signal);
    this.#report = new ReportForm(client);
    signal.addEventListener("abort", () => this.#replayOver.abort());
    if (client.welcome.playback)
      this.#replay = new Replay(client, this.#follower, place, this.#replayOver.signal);
    else if (!client.welcome.car) this.#follower.pick(place.car);
    this.#toolbar = new Toolbar(
      roomTools(client, this.#panels, {
        camera: this.#stage.camera,
        follower: this.#follower,
        report: this.#report,
        replay: this.#replay,
      }),
      signal,
    );
    this.#listen(signal);
  }

  show(signal: AbortSignal): void {
    const tags = new NameTags(this.client, this.#stage);
    const ghost = new BestGhost(this.client);
    this.#element.append(this.#stage.canvas, tags.element, this.#hud(ghost.element));
    toasts.replaceChildren();
    document.body.replaceChildren(this.#element);
    if (this.#replay && !smallScreen.matches) showSheet(this.#panels.log.element, true);
    this.#greet();
    this.#update(this.client.view());
    const updates = setInterval(() => this.#update(this.client.view()), PANEL_MS);
    signal.addEventListener("abort", () => clearInterval(updates));
    this.#stage.run(
      (view) => ({ ghost: ghost.update(view), ...this.#panels.inspector.overlay(view) }),
      (view) => tags.update(view),
    );
  }

  #hud(ghost: HTMLElement): HTMLElement {
    const { banner, board, chat, connection, game, gauges, hint, inspector } = this.#panels;
    const { lobby, log, network, standings, touch, tuning } = this.#panels;
    const replay = this.#replay;
    const sheets = [inspector, tuning, board, log, network, hint].map(({ element }) => element);
    return hud(this.#toolbar.element, {
      title: [this.#title, this.#subtitle, replay?.origin],
      score: [standings.element, ghost],
      talk: [...(replay?.cards ?? []), chat.element],
      notices: [connection.element, toasts, this.#report.element, this.#takeSeat],
      centre: [banner.element, lobby.element],
      game: [game.element],
      sheets: [replay?.results, ...sheets],
      gauges: [gauges.element],
      foot: [replay?.timeline.element, touch.element],
    });
  }

  #listen(signal: AbortSignal): void {
    const { inspector } = this.#panels;
    this.client.on("welcome", () => this.#greet());
    this.#stage.canvas.onclick = (click) => {
      const entity = this.#stage.entityAt(click);
      // A driver's thumb that misses a pedal means nothing by it.
      const stray = this.client.welcome.car && (click as PointerEvent).pointerType === "touch";
      if (entity && !(stray && inspector.element.hidden)) inspector.pick(entity);
    };
    const switches = { KeyO: () => inspector.outlines.click(), KeyV: () => inspector.rays.click() };
    listenToShortcuts(switches, signal);
    releaseFocusByKey(signal);
  }

  /** After each welcome. */
  #greet(): void {
    const { room, run, playback } = this.client.welcome;
    if (!playback) {
      this.#replayOver.abort();
      this.#replay = undefined;
    }
    document.title = `${playback ? "Replay" : room} · Camber`;
    setText(this.#title, playback ? "Replay" : room);
    setText(
      this.#subtitle,
      (playback?.run ?? run) ? `run ${playback?.run ?? run}` : "not recorded",
    );
    this.#element.classList.toggle("replaying", Boolean(playback));
    this.#takeSeat.href = linkTo({ room });
    this.#stage.rebuild();
  }

  #update(view: View): void {
    for (const panel of Object.values(this.#panels)) panel.update(view);
    this.#replay?.update(view);
    this.#toolbar.update();
    this.#stage.coverFoot(this.#element.querySelector(".in-foot")?.clientHeight ?? 0);
    const { room, role, car, stream } = this.client.welcome;
    this.#takeSeat.hidden = role !== "spectator" || !hasFreeSeat(this.client);
    if (this.#replay || this.client.state !== "joined") return;
    const who = car ? { class: ownPlayer(this.client)?.class } : { role, car: view.car?.id };
    showAddress({ room, ...who, stream: stream === "mirror" ? undefined : stream });
  }
}

export function showRoom(client: Client, place: Place, signal: AbortSignal): void {
  new RoomScreen(client, place, signal).show(signal);
}
