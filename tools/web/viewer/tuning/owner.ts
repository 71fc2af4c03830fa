/** Whose car a change was for, since a new run may seat the drivers otherwise. */
import type { Client, Player } from "camber-client";

/** This tab's driver, another one, or nobody: what is no seat, or is a free one. */
export type Owner = "self" | Pick<Player, "account" | "name" | "bot"> | "nobody";

export function ownerOf({ welcome, players }: Client, entityId: string): Owner {
  if (entityId === welcome.car) return "self";
  const player = players.find(({ car }) => car === entityId);
  return player ? { account: player.account, name: player.name, bot: player.bot } : "nobody";
}

/** What stands for `entityId` in this run. Nothing does if its owner is gone, or is in doubt. */
export function entityNow(client: Client, owner: Owner, entityId: string): string | undefined {
  const { welcome, players } = client;
  if (owner === "self") return welcome.car ?? undefined;
  if (owner === "nobody") return ownerOf(client, entityId) === "nobody" ? entityId : undefined;
  const key = owner.account ? "account" : "name";
  const [found, namesake] = players.filter(
    (each) => each.car !== welcome.car && each.bot === owner.bot && each[key] === owner[key],
  );
  return owner[key] && !namesake ? found?.car : undefined;
}
