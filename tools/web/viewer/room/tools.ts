/** What a room's toolbar offers, live and in a replay. */
import type { Client } from "camber-client";
import type { Follower } from "../follow.js";
import { type ReportForm, saveClip } from "../panels/report.js";
import { showSheet } from "../panels/sheet.js";
import { attempt } from "../panels/toast.js";
import type { Tool } from "../panels/toolbar.js";
import { mayRestart } from "../race/terms.js";
import type { Replay } from "../replay/replay.js";
import type { Camera } from "../world/camera.js";
import type { Panels } from "./panels.js";

interface Parts {
  camera: Camera;
  follower: Follower;
  report: ReportForm;
  replay?: Replay;
}

export function roomTools(client: Client, panels: Panels, parts: Parts): Tool[] {
  const { camera, follower, replay } = parts;
  const { board, chat, hint, inspector, lobby, log, network, tuning } = panels;
  const live = (): boolean => !client.welcome.playback;
  const toggle =
    ({ element }: { element: HTMLElement }) =>
    () =>
      showSheet(element);
  const results = (): void => replay && showSheet(replay.results);
  const report = () => (live() ? parts.report.open() : attempt(saveClip(client)));
  return [
    {
      label: "Keys",
      key: "H",
      act: () => hint.toggle(),
      when: () => client.welcome.car !== null,
    },
    { label: "Camera", key: "C", act: () => camera.toggle() },
    { label: "Follow", key: "F", act: () => follower.next() },
    { label: "Players", key: "P", act: () => lobby.toggle(), when: live },
    { label: "Chat", key: "Y", act: () => chat.open(), when: () => live() && chat.mayTalk },
    {
      label: "Times",
      key: "B",
      act: toggle(board),
      when: () => Boolean(client.welcome.board && client.snapshot.race?.laps),
    },
    {
      label: "Results",
      key: "B",
      act: results,
      when: () => !live() && Boolean(replay?.hasResults),
    },
    {
      label: "Plots",
      key: "P",
      act: () => replay?.timeline.togglePlots(),
      when: () => !live(),
    },
    { label: "Events", key: "L", act: toggle(log) },
    { label: "State", key: "I", act: toggle(inspector) },
    { label: "Network", key: "N", act: toggle(network), when: live },
    { label: "Tune", key: "T", act: () => attempt(tuning.toggle()), when: live },
    {
      label: "Restart",
      key: "⌫",
      code: "Backspace",
      act: () => attempt(client.restart()),
      when: () => mayRestart(client) && client.snapshot.race?.phase !== "waiting",
    },
    { label: "Bug report", key: "M", act: report },
  ];
}
