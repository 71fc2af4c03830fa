/** What the player is told of the connection and the server: an outage, an end, or a drain. */
import { CamberError, type Client } from "camber-client";
import { closeDialog, showFailure, showWaiting } from "../dialog.js";
import { h, setText } from "../dom.js";
import { clock } from "../format.js";
import { Countdown } from "../race/countdown.js";
import { complain } from "./toast.js";

export class ConnectionNotice {
  readonly element = h("p", { className: "panel problem", role: "alert", hidden: true });
  readonly #stop: Countdown;

  constructor(client: Client, signal: AbortSignal) {
    this.#stop = new Countdown(client, "stopsIn");
    client.on("error", complain);
    client.on("state", ({ state, cause }) => {
      if (signal.aborted) return;
      if (state === "joined") closeDialog();
      else if (state === "resuming")
        showWaiting("The connection is lost", "Trying to get back in…");
      else showFailure(cause?.code === "not_found" ? new CamberError("closed", "gone") : cause);
    });
  }

  update(): void {
    const { seconds } = this.#stop;
    this.element.hidden = seconds === undefined;
    if (seconds === undefined) return;
    setText(this.element, `The server stops after this race, and within ${clock(seconds, 0)}.`);
  }
}
