/** The panels that every room has. Each is told of the view ten times a second. */
import type { Client } from "camber-client";
import { TouchControls } from "../input/touch.js";
import { Chat } from "../panels/chat.js";
import { ConnectionNotice } from "../panels/connection.js";
import { GamePanel } from "../panels/game.js";
import { Gauges } from "../panels/gauges.js";
import { Hint } from "../panels/hint.js";
import { Inspector } from "../panels/inspector.js";
import { EventLog } from "../panels/log.js";
import { Network } from "../panels/network.js";
import { Banner } from "../race/banner.js";
import { Leaderboard } from "../race/leaderboard.js";
import { Lobby } from "../race/lobby.js";
import { Standings } from "../race/standings.js";
import { Tuning } from "../tuning/tuning.js";

export type Panels = ReturnType<typeof makePanels>;

export function makePanels(client: Client, signal: AbortSignal) {
  return {
    banner: new Banner(client),
    board: new Leaderboard(client),
    chat: new Chat(client),
    connection: new ConnectionNotice(client, signal),
    game: new GamePanel(client),
    gauges: new Gauges(client),
    hint: new Hint(client),
    inspector: new Inspector(client),
    lobby: new Lobby(client, signal),
    log: new EventLog(client),
    network: new Network(client),
    standings: new Standings(client),
    touch: new TouchControls(client, signal),
    tuning: new Tuning(client),
  };
}
