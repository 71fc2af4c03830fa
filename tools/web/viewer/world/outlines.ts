/** Lines over the world that show what the simulation sees: boxes, footprints and rays. */
import type { Car, Entity, Footprint, Scene, View } from "camber-client";
import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
} from "three";

export interface Overlay {
  outlines: boolean;
  /** The followed car's `ranges` sensor. */
  ranges?: number[];
  /** This entity has an outline in any case. */
  picked?: string;
}

const HALF_FAN = [90, 60, 40, 25, 16, 10, 6, 3, 1];
/** The sensor's default angles, from left to right. */
const FAN = [...HALF_FAN.map((angle) => -angle), 0, ...HALF_FAN.toReversed()];
const DISC_SIDES = 32;
const COLORS = {
  solid: "#ff00ff",
  patch: "#00e5ff",
  trigger: "#5dff7a",
  picked: "#ffc233",
  ray: "#fff23a",
};

type Spot = [x: number, y: number, z: number];

/** The corners, in the entity's own axes. */
function cornersOf(area: Footprint): [x: number, z: number][] {
  if (area.shape === "box") {
    const { halfWidth: x, halfDepth: z } = area;
    return [
      [-x, -z],
      [x, -z],
      [x, z],
      [-x, z],
    ];
  }
  return Array.from({ length: DISC_SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / DISC_SIDES;
    return [area.radius * Math.sin(angle), area.radius * Math.cos(angle)];
  });
}

export class Outlines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  #points: number[] = [];
  #colors: number[] = [];

  constructor(private readonly scene: Scene) {
    const lines = { vertexColors: true, depthTest: false, fog: false, transparent: true };
    super(new BufferGeometry(), new LineBasicMaterial(lines));
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  update(view: View, { outlines, ranges, picked }: Overlay): void {
    this.#points = [];
    this.#colors = [];
    const trace = (entity: Entity, area: Footprint, color: string, height = 0): void => {
      if (outlines || entity.id === picked)
        this.#prism(entity, area, height, entity.id === picked ? COLORS.picked : color);
    };
    for (const body of outlines || picked ? [...view.cars, ...view.props] : []) {
      const { area, height } = this.#hullOf(body);
      trace(body, area, COLORS.solid, height);
    }
    for (const each of view.obstacles)
      trace(each, { ...each, shape: "box" }, COLORS.solid, this.#hullOf(each).height);
    for (const patch of view.patches) trace(patch, patch, COLORS.patch);
    for (const trigger of view.triggers) trace(trigger, trigger, COLORS.trigger);
    if (ranges && view.car) this.#fan(view.car, ranges);

    this.visible = this.#points.length > 0;
    if (!this.visible) return;
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#points, 3))
      .setAttribute("color", new Float32BufferAttribute(this.#colors, 3));
  }

  /** The box that collides, as docs/cars.md gives it. */
  #hullOf(entity: Entity): { area: Footprint; height: number } {
    const { MeshPrimitive, Projectile } = this.scene.componentsOf(entity);
    const { width = 1.8, depth = 4, height = 1 } = (MeshPrimitive ?? {}) as Record<string, number>;
    const radius = Projectile && Number(Projectile.radius);
    const [halfWidth, halfDepth] = [radius ?? width / 2, radius ?? depth / 2];
    return { area: { shape: "box", halfWidth, halfDepth }, height };
  }

  #line(from: Spot, to: Spot, color: string): void {
    const rgb = new Color(color).toArray();
    this.#points.push(...from, ...to);
    this.#colors.push(...rgb, ...rgb);
  }

  #prism({ x, y, z, yaw }: Entity, area: Footprint, height: number, color: string): void {
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const ring = (level: number): Spot[] =>
      cornersOf(area).map(([u, v]) => [x + u * cos + v * sin, y + level, z - u * sin + v * cos]);
    const [bottom, top] = [ring(-height / 2), ring(height / 2)];
    bottom.forEach((corner, i) => {
      this.#line(corner, bottom.at(i - 1) as Spot, color);
      if (height === 0) return;
      this.#line(top[i] as Spot, top.at(i - 1) as Spot, color);
      this.#line(corner, top[i] as Spot, color);
    });
  }

  #fan({ x, y, z, yaw }: Car, ranges: number[]): void {
    const right = this.scene.handedness === "left" ? 1 : -1;
    ranges.forEach((length, i) => {
      const way = yaw + right * MathUtils.degToRad(FAN[i] ?? 0);
      this.#line(
        [x, y, z],
        [x + length * Math.sin(way), y, z + length * Math.cos(way)],
        COLORS.ray,
      );
    });
  }
}
