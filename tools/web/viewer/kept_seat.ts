/** A driver's way back into the car after a reload. */
import type { Client } from "camber-client";

const KEY = "seat";

/** It is stored only as the page goes, so a copy of the tab is another player. */
export function keepSeat(client: Client, signal: AbortSignal): void {
  const store = (): void => {
    const { room, resume } = client.welcome;
    if (resume) sessionStorage.setItem(KEY, JSON.stringify({ room, resume }));
  };
  sessionStorage.removeItem(KEY);
  addEventListener("pagehide", store, { signal });
}

export function keptResume(room?: string): string | undefined {
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  return room !== undefined && kept.room === room ? kept.resume : undefined;
}
