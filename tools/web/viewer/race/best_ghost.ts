/** The best ghost of the room's board, for a driver who is alone, and the gap to it. */
import type { Client, Ghost, GhostPose, View } from "camber-client";
import { h, setText } from "../dom.js";
import { clock } from "../format.js";
import { racesAlone } from "./terms.js";

/** The leader's ticks may have been pruned. */
const CANDIDATES = 5;

export class BestGhost {
  readonly element = h("output", { className: "panel gap", ariaLabel: "ghost", hidden: true });
  #ghost?: Ghost;
  #board = "";
  #moment = "";

  constructor(private readonly client: Client) {
    client.on("snapshot", () => this.#review());
  }

  /** Call it with each frame. */
  update(view: View): GhostPose | undefined {
    const ghost = view.car?.id === this.client.welcome.car ? this.#ghost : undefined;
    const pose = ghost?.beside(view);
    this.element.hidden = !pose;
    if (!ghost || !pose) return undefined;
    const { name, seconds } = ghost.data;
    const gap = `${pose.gapSeconds < 0 ? "−" : "+"}${Math.abs(pose.gapSeconds).toFixed(2)}`;
    setText(this.element, `${name ?? "Ghost"} ${clock(seconds)} · ${gap}`);
    return pose;
  }

  /** It asks at each phase, since the last run's times may reach the board after this one begins. */
  #review(): void {
    const {
      welcome,
      players,
      snapshot: { race },
    } = this.client;
    const chosen = players.find(({ car }) => car === welcome.car)?.class;
    const board = race?.laps && racesAlone(this.client) ? `${welcome.board} ${chosen}` : "";
    const moment = `${board} ${welcome.runNumber} ${race?.phase}`;
    if (board !== this.#board) this.#ghost = undefined;
    // A server that stores nothing has no boards, and the race is no worse for it.
    if (board && moment !== this.#moment)
      this.#fetch(moment, race?.laps === 1 ? "race" : "lap").catch(() => {});
    this.#board = board;
    this.#moment = moment;
  }

  async #fetch(moment: string, by: "lap" | "race"): Promise<void> {
    const { entries } = await this.client.leaderboard({ by, limit: CANDIDATES });
    const entry = entries.find(({ pruned }) => !pruned)?.entry;
    if (!entry || entry === this.#ghost?.data.entry) return;
    const ghost = await this.client.ghost(entry);
    if (moment === this.#moment) this.#ghost = ghost;
  }
}
