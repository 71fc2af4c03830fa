/** A track's points, for what a snapshot leaves out: the tilt of the ground and its zone. */
import type { Scene } from "camber-client";
import { CatmullRomCurve3, Vector3, type Vector3Like } from "three";

interface TrackPoint extends Vector3Like {
  width: number;
  bank: number;
  offset?: number;
  zone?: string;
}

/** A car further than this from where a walk from its last point ends has jumped. */
const LOST_M = 30;
const DIVISIONS_PER_POINT = 64;
const UP = new Vector3(0, 1, 0);
const known = new WeakMap<Scene, Centreline | undefined>();

export class Centreline {
  readonly #lastIndex = new Map<string, number>();
  #curve?: CatmullRomCurve3;

  private constructor(
    readonly points: TrackPoint[],
    readonly closed: boolean,
    /** 1 if right is forward × up. */
    private readonly hand: number,
  ) {}

  static of(scene: Scene): Centreline | undefined {
    if (!known.has(scene)) {
      const track = scene.find("Track");
      const points = (track?.points as Partial<TrackPoint>[] | undefined)?.map(
        (point) => ({ y: 0, width: 12, bank: 0, ...point }) as TrackPoint,
      );
      const hand = scene.handedness === "right" ? 1 : -1;
      known.set(scene, points && new Centreline(points, track?.closed === true, hand));
    }
    return known.get(scene);
  }

  /** The point nearest to a car, which is at `place` in the world, and the ground's normal there. */
  nearest(car: string, place: Vector3Like): { point: TrackPoint; up: Vector3 } {
    const spot = new Vector3().copy(place);
    const distance = (index: number): number => spot.distanceTo(this.#at(index));
    let index = this.#lastIndex.get(car) ?? 0;
    for (const way of [1, -1]) while (distance(index + way) < distance(index)) index += way;
    if (!this.#lastIndex.has(car) || distance(index) > LOST_M)
      for (let i = 0; i < this.points.length; i++) if (distance(i) < distance(index)) index = i;
    this.#lastIndex.set(car, index);

    const other = distance(index + 1) < distance(index - 1) ? index + 1 : index - 1;
    const share = distance(index) / (distance(index) + distance(other) || 1);
    return {
      point: this.#at(index),
      up: this.#upAt(index).lerp(this.#upAt(other), share).normalize(),
    };
  }

  /** The lane at a distance along the track: its middle, the way it runs, and its width. */
  laneAt(along: number): { middle: Vector3; forward: Vector3; up: Vector3; width: number } {
    const { points, closed } = this;
    const corners = (): Vector3[] => points.map((point) => new Vector3().copy(point));
    this.#curve ??= new CatmullRomCurve3(corners(), closed, "centripetal");
    this.#curve.arcLengthDivisions = Math.min(points.length * DIVISIONS_PER_POINT, 1e6);
    const t = this.#curve.getUtoTmapping(Math.min(along / this.#curve.getLength(), 1), 0);
    const place = t * (closed ? points.length : points.length - 1);
    const [index, share] = [Math.floor(place), place % 1];
    const between = (key: "width" | "offset"): number =>
      (this.#at(index)[key] ?? 0) * (1 - share) + (this.#at(index + 1)[key] ?? 0) * share;
    const forward = this.#curve.getTangent(t);
    const up = this.#upAt(index).lerp(this.#upAt(index + 1), share);
    const aside = forward.clone().cross(up).setLength(between("offset"));
    return { middle: this.#curve.getPoint(t).add(aside), forward, up, width: between("width") };
  }

  #at(index: number): TrackPoint {
    const { length } = this.points;
    const inside = this.closed ? index % length : Math.min(Math.max(index, 0), length - 1);
    return this.points.at(inside) as TrackPoint;
  }

  #upAt(index: number): Vector3 {
    const forward = new Vector3().subVectors(this.#at(index + 1), this.#at(index - 1)).normalize();
    if (forward.lengthSq() === 0) return UP.clone();
    const level = forward.clone().cross(UP).cross(forward).normalize();
    return level.applyAxisAngle(forward, -this.hand * this.#at(index).bank);
  }
}
