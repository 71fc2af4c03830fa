/** Cars and sleds. Each is modelled at a usual size, facing +Z, and stretched to the scene's box. */
import {
  type BufferGeometry,
  type Color,
  CylinderGeometry,
  ExtrudeGeometry,
  Float32BufferAttribute,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  type Quaternion,
  RingGeometry,
  Shape,
  SphereGeometry,
  Vector2,
} from "three";
import { Kit } from "./kit.js";

export interface Size {
  width: number;
  height: number;
  depth: number;
}

export type Body = "racer" | "saloon" | "sled";

const USUAL: Record<Body, Size> = {
  racer: { width: 1.8, height: 1, depth: 4 },
  saloon: { width: 1.8, height: 1.15, depth: 4.2 },
  sled: { width: 1.2, height: 0.6, depth: 2.4 },
};
const SHADOW_EDGE_M = 0.45;
const SHADOW_OPACITY = 0.5;
const SHADOW_HALVES_M = 6;
const [TRIM, GLASS, STEEL, WHITE] = ["#16181d", "#1d2b3a", "#b9bfc7", "#f6f6f2"];

/** A side profile of z, y pairs, made `width` wide, and narrower by `taper` for each metre up. */
function hull(profile: number[], width: number, taper = 0): BufferGeometry {
  const points = profile.flatMap((z, i) => (i % 2 ? [] : [new Vector2(z, profile[i + 1])]));
  const shape = new ExtrudeGeometry(new Shape(points), { depth: width, bevelEnabled: false });
  const position = shape
    .translate(0, 0, -width / 2)
    .rotateY(-Math.PI / 2)
    .getAttribute("position");
  const floor = Math.min(...points.map(({ y }) => y));
  for (let i = 0; i < position.count; i++)
    position.setX(i, position.getX(i) * (1 - taper * (position.getY(i) - floor)));
  return shape;
}

function addRunningGear(kit: Kit, tail: number, lampHeight: number): void {
  const disc = (radius: number, width: number) =>
    new CylinderGeometry(radius, radius, width, 12).rotateZ(Math.PI / 2);
  for (const side of [-1, 1]) {
    for (const z of [-1.25, 1.25]) {
      kit.add(disc(0.35, 0.3), TRIM, [side * 0.8, 0.35, z]);
      kit.add(disc(0.2, 0.32), STEEL, [side * 0.8, 0.35, z]);
    }
    kit.box([0.5, 0.11, 0.06], "#ff2e24", [side * 0.54, lampHeight, -tail]);
    kit.box([0.36, 0.09, 0.1], "#fff7d6", [side * 0.58, lampHeight - 0.17, tail - 0.03]);
  }
  kit.box([1.6, 0.17, tail * 2 + 0.06], TRIM, [0, 0.26, 0]);
  kit.box([0.48, 0.16, 0.04], TRIM, [0, lampHeight - 0.16, -tail]);
  kit.box([0.42, 0.11, 0.06], WHITE, [0, lampHeight - 0.16, -tail]);
}

function racer(kit: Kit, paint: Color): void {
  kit.add(
    hull([-2, 0.24, 2, 0.24, 2, 0.5, 1.7, 0.63, 0.75, 0.77, -1.5, 0.81, -2, 0.76], 1.82, 0.12),
    paint,
  );
  kit.add(hull([-1.6, 0.78, 0.85, 0.74, 0.15, 1.12, -0.75, 1.12], 1.52, 0.5), GLASS);
  kit.add(hull([-0.8, 1.11, 0.2, 1.11, 0.1, 1.16, -0.7, 1.16], 1.26), paint);
  kit.box([1.74, 0.05, 0.36], TRIM, [0, 1.02, -1.84]);
  for (const side of [-1, 1]) {
    kit.box([0.05, 0.24, 0.2], TRIM, [side * 0.55, 0.89, -1.82]);
    kit.box([0.04, 0.16, 0.42], paint, [side * 0.88, 1.03, -1.84]);
    kit.box([0.16, 0.09, 0.1], paint, [side * 0.88, 0.85, 0.5]);
    kit.flat(0.16, 0.8, WHITE, [side * 0.13, 1.165, -0.3]);
  }
  addRunningGear(kit, 2, 0.64);
}

function saloon(kit: Kit, paint: Color): void {
  kit.add(
    hull([-2.1, 0.26, 2.1, 0.26, 2.1, 0.66, 1.85, 0.78, 0.9, 0.87, -2.1, 0.87], 1.8, 0.08),
    paint,
  );
  kit.add(hull([-1.55, 0.86, 1, 0.86, 0.35, 1.34, -1.05, 1.34], 1.6, 0.36), GLASS);
  kit.add(hull([-1.1, 1.33, 0.4, 1.33, 0.3, 1.39, -1, 1.39], 1.36), paint);
  kit.add(hull([-0.4, 0.86, -0.28, 0.86, -0.28, 1.34, -0.4, 1.34], 1.63, 0.36), paint);
  addRunningGear(kit, 2.1, 0.72);
}

function sled(kit: Kit, paint: Color): void {
  const shell = [
    -1.15, 0.16, 0.9, 0.16, 1.25, 0.3, 0.95, 0.55, 0.25, 0.66, 0.15, 0.48, -1.15, 0.44,
  ];
  kit.add(hull(shell, 0.95, 0.55), paint);
  kit.flat(0.6, 1.1, TRIM, [0, 0.49, -0.45]);
  kit.add(hull([-0.75, 0.45, -0.15, 0.45, -0.1, 0.8, -0.4, 0.82], 0.52, 0.5), GLASS);
  kit.add(new SphereGeometry(0.17, 10, 8), WHITE, [0, 0.94, -0.2]);
  for (const side of [-1, 1]) {
    const runner = [-1.2, 0, 0.95, 0, 1.2, 0.2, 1.14, 0.24, 0.92, 0.07, -1.2, 0.07];
    kit.add(hull(runner, 0.08), STEEL, [side * 0.55, 0, 0]);
    kit.add(hull([-1.2, 0.4, -0.6, 0.44, -1.1, 0.7, -1.25, 0.7], 0.05), paint, [side * 0.38, 0, 0]);
  }
  for (const z of [-0.7, 0.6]) kit.box([1.14, 0.1, 0.1], TRIM, [0, 0.12, z]);
}

/** A soft blot under the car, which costs far less than a shadow map. */
function shadow({ width, depth }: Size): Mesh<RingGeometry, MeshBasicMaterial> {
  const blot = new RingGeometry(0, 2, 24, 2).rotateX(-Math.PI / 2);
  const position = blot.getAttribute("position");
  const shades: number[] = [];
  for (let i = 0; i < position.count; i++) {
    // The middle ring goes to the car's outline, and the outer one to where the shadow has faded.
    const [x, z] = [position.getX(i), position.getZ(i)];
    const outer = Math.hypot(x, z) > 1.5;
    const squared = (x ** 6 + z ** 6) ** (1 / 6) || 1;
    const spread = outer ? SHADOW_EDGE_M : -SHADOW_EDGE_M / 3;
    position.setXYZ(
      i,
      (x / squared) * (width / 2 + spread),
      0.07,
      (z / squared) * (depth / 2 + spread),
    );
    shades.push(0, 0, 0, outer ? 0 : SHADOW_OPACITY);
  }
  blot.setAttribute("color", new Float32BufferAttribute(shades, 4));
  const ink = new MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false });
  return new Mesh(blot, ink);
}

/** Its origin is the middle of the box, as the simulation's is. It is put on the ground. */
export class Vehicle extends Group {
  readonly size: Size;
  /** What leaves the ground, while the shadow stays. */
  readonly #chassis = new Group();
  readonly #shadow: ReturnType<typeof shadow>;

  constructor(body: Body, paint: Color, given: Partial<Size>) {
    super();
    const usual = USUAL[body];
    const { width = usual.width, height = usual.height, depth = usual.depth } = given;
    const kit = new Kit();
    ({ racer, saloon, sled })[body](kit, paint);
    const shell = kit.build(new MeshPhongMaterial({ shininess: 50 }));
    this.size = { width, height, depth };
    this.#shadow = shadow(usual);
    for (const part of [shell, this.#shadow]) {
      part.scale.set(width / usual.width, height / usual.height, depth / usual.depth);
      part.position.y = -height / 2;
    }
    this.add(this.#chassis.add(shell), this.#shadow);
  }

  /** Lifts the chassis straight up, and gives it an attitude of its own in the world. */
  raise(lift: number, attitude: Quaternion): void {
    const unturn = this.#chassis.quaternion.copy(this.quaternion).invert();
    this.#chassis.position.set(0, lift, 0).applyQuaternion(unturn);
    unturn.multiply(attitude);
    this.#shadow.material.opacity = 1 / (1 + lift / SHADOW_HALVES_M);
  }
}
