/** What the player is told of the connection and the server: an outage, an end, or a drain. */
import { CamberError, type Client } from "camber-client";
import { api } from "../address.js";
import { closeDialog, showFailure, showWaiting } from "../dialog.js";
import { h, setText } from "../dom.js";
import { clock } from "../format.js";
import { Countdown } from "../race/countdown.js";
import { complain } from "./toast.js";

/** A server that was killed leaves its runs interrupted, which tells a restart from a long absence. */
async function causeOfEnd({ welcome: { run } }: Client, cause?: CamberError): Promise<unknown> {
  if (cause?.code !== "bad_resume" && cause?.code !== "not_found") return cause;
  const runs = run
    ? await api()
        .runs({ run })
        .catch(() => [])
    : [];
  if (runs[0]?.state === "interrupted") return new CamberError("restarted", cause.message);
  const isGone = cause.code === "not_found" || cause.message.endsWith("has closed");
  return isGone ? new CamberError("gone", cause.message) : cause;
}

export class ConnectionNotice {
  readonly element = h("p", { className: "panel problem", role: "alert", hidden: true });
  readonly #stop: Countdown;

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    this.#stop = new Countdown(client, "stopsIn");
    client.on("error", complain);
    client.on("state", async ({ state, cause }) => {
      if (signal.aborted) return;
      if (state === "joined") closeDialog();
      else if (state === "resuming")
        showWaiting("The connection is lost", "Trying to get back in…");
      else {
        const found = await causeOfEnd(client, cause);
        if (!signal.aborted) showFailure(found);
      }
    });
  }

  update(): void {
    const seconds = this.client.state === "joined" ? this.#stop.seconds : undefined;
    this.element.hidden = seconds === undefined;
    if (seconds === undefined) return;
    setText(this.element, `The server stops after this race, and within ${clock(seconds, 0)}.`);
  }
}
