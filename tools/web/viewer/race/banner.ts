/** The large words over a race: its countdown, a warning, and how it ended. */
import type { Client, Race, Standing, View } from "camber-client";
import { h, setText } from "../dom.js";
import { ownStanding } from "./standings.js";

const GO_SHOWN_S = 1;

function bannerText({ phase, seconds, laps }: Race, own?: Standing): string {
  if (phase === "waiting") return "";
  if (phase === "countdown") return String(Math.max(Math.ceil(-seconds), 1));
  if (own?.finished) return `Finished P${own.position}`;
  if (phase === "over" && !laps) return own ? `Match over: P${own.position}` : "Match over";
  if (own?.eliminated) return `Eliminated P${own.position}`;
  if (phase === "over") return own && own.score === undefined ? "Did not finish" : "Race over";
  if (own?.wrongWay) return "Wrong way";
  return seconds < GO_SHOWN_S ? "Go!" : "";
}

export class Banner {
  readonly element = h("h2", "banner");

  constructor(private readonly client: Client) {}

  update(view: View): void {
    setText(this.element, view.race ? bannerText(view.race, ownStanding(this.client, view)) : "");
  }
}
