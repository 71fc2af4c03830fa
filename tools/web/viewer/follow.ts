/** Whom a spectator's camera follows. */
import type { Client, Player } from "camber-client";
import { attempt } from "./panels/toast.js";

export class Follower {
  #followed: string | null;
  #picked?: string;

  constructor(private readonly client: Client) {
    this.#followed = client.welcome.follow;
    client.on("lobby", () => this.#choose());
    client.on("welcome", ({ follow }) => {
      this.#followed = follow;
      this.#choose();
    });
    this.#choose();
  }

  next(): void {
    const drivers = this.client.snapshot.cars.filter(({ kind }) => kind === "driver");
    const shown = drivers.findIndex(({ id }) => id === this.client.view().car?.id);
    this.pick(drivers[(shown + 1) % drivers.length]?.id);
  }

  pick(car?: string): void {
    this.#picked = car ?? this.#picked;
    if (car !== this.#followed) this.#follow(car);
  }

  /** Of those who are there: the user's pick, a person, and only then a bot. */
  #choose(): void {
    const { players, welcome } = this.client;
    if (welcome.car) return;
    const tests: ((player: Player) => boolean)[] = [
      ({ car }) => car === this.#picked,
      ({ car, bot }) => !bot && car === this.#followed,
      ({ bot }) => !bot,
      ({ car }) => car === this.#followed,
      () => true,
    ];
    const car = tests.map((test) => players.find(test)).find(Boolean)?.car;
    if (car !== this.#followed) this.#follow(car);
  }

  #follow(car?: string): void {
    if (!car) return;
    this.#followed = car;
    attempt(this.client.follow(car));
  }
}
