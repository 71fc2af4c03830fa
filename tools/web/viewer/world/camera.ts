import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { SKY_RADIUS_M } from "./sky.js";

const CHASE = { behind: 8.2, above: 2.9, ahead: 9, clearance: 1.3 };
const TOP = { above: 62, ahead: 12, clearance: 2.8 };
/** How quickly the camera swings in behind the car, each second. */
const SWING = 6;
/** The camera stays this much below a jump at most, so that the car is seen to rise. */
const MOST_LAG_M = 2.5;
/** The angles in radians by which it tries rising around the car, to see over a wall. */
const RISES = Array.from({ length: 12 }, (_, i) => i / 10);

export interface Subject {
  yaw: number;
  speed: number;
  /** Rise over run, along the car's nose. */
  slope: number;
  /** How long the car is. */
  depth: number;
  /** How far it is above the ground. */
  lift: number;
  /** Whether a wall stands between two spots. */
  isWalled?(from: Vector3, to: Vector3): boolean;
}

/** Looks at the followed car, which a view always puts at the origin. */
export class Camera extends PerspectiveCamera {
  #overhead = false;
  #yaw?: number;
  #slope = 0;
  #rise = 0;

  constructor() {
    super(58, 1, 0.5, SKY_RADIUS_M * 1.1);
  }

  toggle(): void {
    this.#overhead = !this.#overhead;
  }

  /** How far along `up` from a car's middle a label clears it, in metres. */
  get clearance(): number {
    return this.#overhead ? TOP.clearance : CHASE.clearance;
  }

  follow({ yaw, speed, slope, depth, lift, isWalled }: Subject, seconds: number): void {
    const ease = 1 - Math.exp(-SWING * seconds);
    this.#yaw ??= yaw;
    this.#yaw +=
      (MathUtils.euclideanModulo(yaw - this.#yaw + Math.PI, 2 * Math.PI) - Math.PI) * ease;
    this.#slope += (slope - this.#slope) * ease;
    this.fov += (54 + Math.min(Math.abs(speed), 50) * 0.2 - this.fov) * ease;
    const [x, z] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    if (this.#overhead) {
      this.up.set(x, 0, z);
      this.position.set(x * TOP.ahead, TOP.above, z * TOP.ahead);
      this.lookAt(x * TOP.ahead, 0, z * TOP.ahead);
    } else {
      const zoom = MathUtils.clamp(depth / 4, 0.75, 4);
      const behind = CHASE.behind * zoom;
      const lag = MOST_LAG_M * Math.tanh(lift / MOST_LAG_M);
      this.up.set(0, 1, 0);
      const eye = new Vector3(
        -x * behind,
        CHASE.above * zoom - this.#slope * behind - lag,
        -z * behind,
      );
      const aim = new Vector3(x * CHASE.ahead, this.#slope * CHASE.ahead - lag, z * CHASE.ahead);
      const risen = (spot: Vector3, angle: number): Vector3 =>
        spot.clone().applyAxisAngle(new Vector3(z, 0, -x), angle);
      const rear = new Vector3(-x, 0, -z).multiplyScalar(depth / 4);
      const rise = RISES.find((angle) => !isWalled?.(rear, risen(eye, angle))) ?? 0;
      this.#rise += (rise - this.#rise) * ease;
      this.position.copy(risen(eye, this.#rise));
      this.lookAt(risen(aim, this.#rise));
    }
    this.updateProjectionMatrix();
  }
}
