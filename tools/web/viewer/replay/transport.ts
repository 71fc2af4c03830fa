/** Moves a playback room through its run. */
import type { Client, Playback, PlaybackControl } from "camber-client";
import { attempt } from "../panels/toast.js";

export class Transport {
  /** Where the user wants to be, while a seek is under way. Only the last of a drag is sent. */
  #wanted?: PlaybackControl & { seek: number };
  #playback: Playback;

  constructor(private readonly client: Client) {
    this.#playback = client.welcome.playback as Playback;
  }

  /** It outlasts a take-over, so that what is still on its way finds it. */
  get playback(): Playback {
    this.#playback = this.client.welcome.playback ?? this.#playback;
    return this.#playback;
  }

  get playing(): boolean {
    return !this.playback.paused && !this.#wanted;
  }

  /** The tick that is on screen, or soon will be. */
  get tick(): number {
    return this.#wanted?.seek ?? Math.floor(this.client.view().tick);
  }

  /** Where a tick lies in the run, from 0 to 1. */
  share(tick: number): number {
    const { from, to } = this.playback;
    return (this.clamp(tick) - from) / Math.max(to - from, 1);
  }

  clamp(tick: number): number {
    return Math.min(Math.max(Math.round(tick), this.playback.from), this.playback.to);
  }

  control(control: PlaybackControl): void {
    attempt(this.client.playback(control));
  }

  togglePause(): void {
    const { paused, from, to } = this.playback;
    const ended = paused && this.client.snapshot.tick >= to;
    this.control({ paused: !paused, seek: ended ? from : undefined });
  }

  seek(tick: number, pause = false): void {
    const busy = this.#wanted !== undefined;
    this.#wanted = { seek: this.clamp(tick), paused: pause || this.#wanted?.paused };
    if (!busy) attempt(this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    try {
      for (let sent: PlaybackControl | undefined; this.#wanted && sent !== this.#wanted; ) {
        sent = this.#wanted;
        await this.client.playback(sent);
      }
    } finally {
      this.#wanted = undefined;
    }
  }
}
