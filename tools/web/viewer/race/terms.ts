/** What a room's players and terms allow its driver. */
import type { Client, Player, Terms } from "camber-client";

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

export function ownPlayer({ players, welcome }: Client): Player | undefined {
  return players.find(({ car }) => car === welcome.car);
}

/** Bots give way where they only fill seats, or where cars change hands. */
export function hasFreeSeat(client: Client): boolean {
  const { players, welcome } = client;
  const terms = termsOf(client);
  const botsYield = terms?.bots === "fill" || terms?.handover;
  const held = players.filter(({ bot }) => !(bot && botsYield)).length;
  return welcome.clock === "realtime" && held < welcome.seats;
}
