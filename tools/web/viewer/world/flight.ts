/** A car's attitude: flat on the ground, and in the air along its path. */
import type { Car } from "camber-client";
import { Quaternion, Vector3 } from "three";
import type { Vehicle } from "./vehicle.js";

const UP = new Vector3(0, 1, 0);
/** In which a car takes up most of a new attitude. */
const SETTLE_TICKS = 6;
/** A longer gap between two frames was a seek. */
const MOST_TICKS = 60;
const MOST_SLOPE = 1;

export class Flight {
  readonly #place = new Vector3();
  readonly #up = UP.clone();
  readonly #attitude = new Quaternion();
  #tick = Number.NEGATIVE_INFINITY;

  /** `place` is the car's in the world, and `ground` is the normal under it. */
  pose(model: Vehicle, car: Car, tick: number, place: Vector3, ground = UP): void {
    const ticks = tick - this.#tick;
    if (Math.abs(ticks) > MOST_TICKS) this.#up.copy(ground);
    else if (ticks !== 0) {
      const wanted = car.airborne ? this.#squareToPath(place) : ground;
      this.#up.lerp(wanted, 1 - Math.exp(-Math.abs(ticks) / SETTLE_TICKS)).normalize();
    }
    this.#place.copy(place);
    this.#tick = tick;

    const heading = new Quaternion().setFromAxisAngle(UP, car.yaw);
    model.position.y -= car.lift;
    model.raise(car.lift, this.#attitude.setFromUnitVectors(UP, this.#up).multiply(heading));
  }

  #squareToPath(place: Vector3): Vector3 {
    const { x, y, z } = place.clone().sub(this.#place);
    const run = Math.hypot(x, z);
    if (run === 0) return this.#up;
    const slope = Math.min(Math.max(y / run, -MOST_SLOPE), MOST_SLOPE);
    return new Vector3((-slope * x) / run, 1, (-slope * z) / run).normalize();
  }
}
