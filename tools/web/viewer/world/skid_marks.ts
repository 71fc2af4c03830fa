/** The rubber that rear tyres leave while they slide. The newest marks replace the oldest. */
import type { Car, View } from "camber-client";
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { Vehicle } from "./vehicle.js";

const MARKS = 3000;
/** Sideways speeds of the rear axle, from the faintest mark to the darkest. */
const SLIDE_M_S = [2.5, 7] as const;
const DARKEST = 0.55;
const TYRE_M = 0.26;
const ABOVE_GROUND_M = 0.03;
/** A tyre that has gone further than the longest between two frames was put there. */
const LENGTH_M = { least: 0.4, most: 20 };
/** Beyond this, float32 would make the marks tremble. */
const REACH_M = 5000;
/** The rear axle's place behind the middle, as a share of the length. */
const AXLE = 0.31;

function slideOf({ vx, vz, yaw, yawRate, airborne, handling }: Car, depth: number): number {
  const sideways = vx * Math.cos(yaw) - vz * Math.sin(yaw) - yawRate * AXLE * depth;
  return airborne || !handling ? 0 : MathUtils.smoothstep(Math.abs(sideways), ...SLIDE_M_S);
}

export class SkidMarks extends Mesh<BufferGeometry, MeshBasicMaterial> {
  readonly #corners = new BufferAttribute(new Float32Array(MARKS * 6 * 3), 3);
  readonly #shades = new BufferAttribute(new Float32Array(MARKS * 6 * 4), 4);
  /** Where each sliding car's two marks end. */
  readonly #ends = new Map<string, Vector3[]>();
  /** The place in the world that the corners are measured from. */
  readonly #anchor = new Vector3();
  #made = 0;
  #tick = 0;

  constructor() {
    const film = {
      transparent: true,
      depthWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: -3,
    };
    super(
      new BufferGeometry(),
      new MeshBasicMaterial({ ...film, vertexColors: true, side: DoubleSide }),
    );
    this.geometry.setAttribute("position", this.#corners).setAttribute("color", this.#shades);
    this.geometry.setDrawRange(0, 0);
    this.frustumCulled = false;
    this.renderOrder = 1; // over patches
  }

  /** Before the cars of each frame. */
  follow({ origin, tick }: View): void {
    if (tick < this.#tick - 1 || this.#anchor.distanceTo(origin) > REACH_M) {
      this.#anchor.copy(origin);
      this.#ends.clear();
      this.#made = 0;
      this.geometry.setDrawRange(0, 0);
    }
    this.#tick = tick;
    this.position.subVectors(this.#anchor, origin);
  }

  trace(model: Vehicle, car: Car): void {
    const { width, height, depth } = model.size;
    const slide = slideOf(car, depth);
    if (slide === 0) return void this.#ends.delete(car.id);
    const tyres = [-1, 1].map((side) =>
      new Vector3((side * (width - TYRE_M)) / 2, ABOVE_GROUND_M - height / 2, -AXLE * depth)
        .applyQuaternion(model.quaternion)
        .add(model.position)
        .sub(this.position),
    );
    const ends = this.#ends.get(car.id) ?? tyres;
    this.#ends.set(
      car.id,
      tyres.map((tyre, i) => this.#extend(ends[i] ?? tyre, tyre, slide)),
    );
  }

  /** Returns where the mark now ends. */
  #extend(from: Vector3, to: Vector3, slide: number): Vector3 {
    const length = from.distanceTo(to);
    if (length < LENGTH_M.least) return from;
    if (length > LENGTH_M.most) return to;
    const half = new Vector3(to.z - from.z, 0, from.x - to.x).setLength(TYRE_M / 2);
    const [a, b] = [from.clone().sub(half), from.clone().add(half)];
    const [c, d] = [to.clone().sub(half), to.clone().add(half)];
    const first = (this.#made++ % MARKS) * 6;
    for (const [i, { x, y, z }] of [a, b, c, c, b, d].entries()) {
      this.#corners.setXYZ(first + i, x, y, z);
      this.#shades.setW(first + i, slide * DARKEST);
    }
    this.#corners.needsUpdate = this.#shades.needsUpdate = true;
    this.geometry.setDrawRange(0, Math.min(this.#made, MARKS) * 6);
    return to;
  }
}
