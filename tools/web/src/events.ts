/** The names that a client's `on` takes, and what their listeners get. */
import type { WorldEvents } from "./catalogue.js";
import type { CamberError } from "./error.js";
import type { Said } from "./orders.js";
import type { Lobby, PlaybackState, Results, Welcome } from "./protocol.js";
import type { Prediction, Snapshot, WorldEvent } from "./snapshot.js";

export type ConnectionState = "joining" | "joined" | "resuming" | "closed";

export interface Events extends WorldEvents {
  /** The connection has changed. `cause` says why it is resuming or closed. */
  state: { state: ConnectionState; cause?: CamberError };
  welcome: Welcome;
  snapshot: Snapshot;
  lobby: Lobby;
  results: Results;
  said: Said;
  playback: PlaybackState;
  /** An error of the server's that answers no request. */
  error: CamberError;
  /** Each of the simulation's events, before those who listen for it by name. */
  event: WorldEvent;
  /** Each of them as early as it can be known, and what became of those that were predicted. */
  prediction: Prediction;
}
