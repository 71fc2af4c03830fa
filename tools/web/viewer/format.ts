/** How numbers and names read on screen. */
import type { Client } from "camber-client";

/** As 1:05.20. */
export function clock(seconds: number, decimals = 2): string {
  const rounded = Number(Math.max(seconds, 0).toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** With no zeros at the end. */
export function rounded(number: number, decimals = 2): string {
  return String(Number(number.toFixed(decimals)));
}

/** Leaves out what is empty. */
export function facts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function nameOf(client: Client, car: string): string {
  return client.players.find((player) => player.car === car)?.name || car;
}
