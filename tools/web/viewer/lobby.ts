/** What a room's players and terms allow its driver. */
import type { Client, Terms } from "camber-client";

export function termsOf({ lobby, welcome }: Client): Terms | undefined {
  return lobby?.terms ?? welcome.terms;
}

/** Whether this client drives in a race with no other person. */
export function racesAlone({ players, welcome }: Client): boolean {
  return (
    Boolean(welcome.car && welcome.board) &&
    players.every(({ car, bot }) => bot || car === welcome.car)
  );
}

export function mayRestart(client: Client): boolean {
  return racesAlone(client) && termsOf(client)?.rematch !== false;
}
