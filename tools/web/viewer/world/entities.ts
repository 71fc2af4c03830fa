/** How each kind of thing in a snapshot is drawn. */
import type { Car, Entity, Footprint, Obstacle, Patch, Scene, Trigger, View } from "camber-client";
import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  Color,
  CylinderGeometry,
  Group,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  Quaternion,
  type Raycaster,
  SphereGeometry,
  Vector3,
} from "three";
import { buildAura } from "./aura.js";
import { Cast, type Role } from "./cast.js";
import { Centreline } from "./centreline.js";
import { Flight } from "./flight.js";
import { Kit, seededRandom } from "./kit.js";
import { colorOf, paintOf, SURFACES } from "./palette.js";
import { SkidMarks } from "./skid_marks.js";
import { type Size, Vehicle } from "./vehicle.js";

const UP = new Vector3(0, 1, 0);
const MAX_FLECKS = 400;
const MIN_SOLID_M = 0.5;
const SIMULATED =
  "Attach CarDrive Obstacle Pool Projectile RoadSpawner RoadTreadmill SurfacePatch TrackMover Trigger Velocity".split(
    " ",
  );
/** What is strewn on each surface: a colour, and a size in metres. */
const FLECKS: Record<string, [string, number]> = {
  oil: ["#2c2747", 0.9],
  ice: ["#e9f8ff", 0.7],
  gravel: ["#7d6a4c", 0.22],
};

type Primitive = Partial<Size> & {
  size?: number;
  diameter?: number;
  primitive?: string;
  color?: unknown;
  visible?: boolean;
};

function primitiveOf(scene: Scene, entity: Entity): Primitive {
  const { MeshPrimitive, Projectile } = scene.componentsOf(entity);
  const ball = Projectile && { primitive: "sphere", diameter: 2 * Number(Projectile.radius) };
  const given: Primitive = MeshPrimitive ?? ball ?? {};
  const across = given.diameter ?? given.size;
  const {
    width = across,
    depth = across,
    height = given.primitive === "sphere" ? across : given.size,
  } = given;
  return {
    width,
    height,
    depth,
    primitive: given.primitive,
    color: given.color,
    visible: given.visible,
  };
}

const extentOf = (area: Footprint): [number, number] =>
  area.shape === "disc" ? [area.radius, area.radius] : [area.halfWidth, area.halfDepth];

function outline(area: Footprint, inset = 0): BufferGeometry {
  const [x, z] = extentOf(area).map((half) => Math.max(half - inset, 0)) as [number, number];
  const shape = area.shape === "disc" ? new CircleGeometry(x, 40) : new PlaneGeometry(2 * x, 2 * z);
  return shape.rotateX(-Math.PI / 2);
}

/** Paint on the ground. It writes no depth, so its parts cover each other in order and never fight. */
function decal(kit: Kit, opacity: number): Object3D {
  const film = {
    transparent: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -2,
  };
  return kit.build(new MeshLambertMaterial({ ...film, opacity }));
}

function buildPatch(patch: Patch): Object3D {
  const base = new Color(SURFACES[patch.surface] ?? "#888888");
  const [fleck, size] = FLECKS[patch.surface] ?? ["#aaaaaa", 0.3];
  const kit = new Kit().add(outline(patch), base.clone().lerp(new Color(fleck), 0.7));
  kit.add(outline(patch, 0.2), base);
  const [x, z] = extentOf(patch);
  const roll = seededRandom(x + z);
  for (let i = 0; i < Math.min((x * z) / size, MAX_FLECKS); i++) {
    const [u, v] = [roll() * 2 - 1, roll() * 2 - 1];
    if (patch.shape === "disc" && Math.hypot(u, v) > 1) continue;
    const radius = Math.min(size * (0.4 + roll() * 0.6), x, z);
    const spot = new CircleGeometry(radius, 9).rotateX(-Math.PI / 2).scale(0.55, 1, 1);
    kit.add(spot, fleck, [u * (x - radius), 0, v * (z - radius)]);
  }
  return decal(kit, patch.enabled ? 1 : 0.15);
}

function buildTrigger(trigger: Trigger, { color }: Primitive): Object3D {
  const glow = colorOf(color, "#35d07f");
  const kit = new Kit().add(outline(trigger), "#ffffff").add(outline(trigger, 0.2), glow);
  const [x, z] = extentOf(trigger);
  for (const row of [-0.45, 0, 0.45]) {
    const arrow = new CircleGeometry(1, 3, -Math.PI / 2).rotateX(-Math.PI / 2);
    kit.add(arrow.scale(x * 0.6, 1, z * 0.22), "#ffffff", [0, 0, row * z]);
  }
  return decal(kit, trigger.armed ? 0.9 : 0.15);
}

/** A trigger is paint on the ground, unless it is a thing, like a shot or an item box. */
function isSolid(scene: Scene, trigger: Trigger): boolean {
  const { Projectile, Velocity } = scene.componentsOf(trigger);
  return (
    Boolean(Projectile ?? Velocity) || (primitiveOf(scene, trigger).height ?? 0) >= MIN_SOLID_M
  );
}

function buildObstacle({ halfWidth, halfDepth }: Obstacle, { color, height = 1 }: Primitive) {
  const [width, depth] = [2 * halfWidth, 2 * halfDepth];
  const kit = new Kit().box([width, height, depth], colorOf(color, "#f26b1d"));
  return kit.box([width + 0.02, height / 4, depth + 0.02], "#f6f6f2", [0, height / 8, 0]).build();
}

function buildProp({ primitive, color, width = 1, height = 1, depth = 1 }: Primitive): Object3D {
  const shape =
    primitive === "sphere"
      ? new SphereGeometry(0.5, 14, 10)
      : primitive === "cylinder"
        ? new CylinderGeometry(0.5, 0.5, 1, 16)
        : new BoxGeometry();
  return new Kit().add(shape.scale(width, height, depth), colorOf(color, "#c9ccce")).build();
}

function buildCar(scene: Scene, car: Car, primitive: Primitive): Object3D {
  const isSled = /sled/i.test(car.source ?? car.id);
  const body = isSled ? "sled" : car.kind === "traffic" ? "saloon" : "racer";
  return new Vehicle(body, paintOf(scene, car), primitive);
}

/** The scene's shapes that the simulation has no use for, and so leaves out of snapshots. */
function fixturesOf(scene: Scene): Entity[] {
  return [...scene.entities].flatMap(([id, { tags, active, components }]) => {
    const shape = components?.MeshPrimitive;
    const isCar = tags?.includes("player") || tags?.includes("class");
    if (!shape || isCar || active === false || SIMULATED.some((name) => name in components))
      return [];
    const [x = 0, y = 0, z = 0] = vectorOf(shape.position);
    return { id, x, y, z, yaw: vectorOf(shape.rotation)[1] ?? 0 };
  });
}

function vectorOf(value: unknown): (number | undefined)[] {
  if (Array.isArray(value)) return value;
  const { x, y, z } = (typeof value === "number" ? { y: value } : (value ?? {})) as Partial<Entity>;
  return [x, y, z];
}

export class Entities extends Group {
  readonly #cars = this.#cast<Car>(
    (car) => [car.kind, car.source, this.scene.ownOf(car.id).MeshPrimitive?.color],
    (car, primitive) => buildCar(this.scene, car, primitive),
    (model, car) => this.#drive(model as Vehicle, car),
  );
  readonly #auras = this.#cast<Car>(
    (car) => car.effects,
    (car, primitive) => buildAura(car.effects ?? [], primitive),
  );
  readonly #patches = this.#cast<Patch>(
    (p) => [p.surface, p.enabled, p.shape, extentOf(p)],
    buildPatch,
  );
  readonly #triggers = this.#cast<Trigger>((t) => [t.armed, t.shape, extentOf(t)], buildTrigger);
  readonly #obstacles = this.#cast<Obstacle>((o) => [o.halfWidth, o.halfDepth], buildObstacle);
  readonly #props = this.#cast<Entity>(
    () => [],
    (_, primitive) => buildProp(primitive),
  );
  readonly #origin = new Vector3();
  readonly #flights = new WeakMap<Vehicle, Flight>();
  readonly #skidMarks = new SkidMarks();
  #tick = 0;
  #fixtures?: { revision: number; list: Entity[] };

  constructor(private readonly scene: Scene) {
    super();
    this.add(this.#skidMarks);
  }

  update(view: View): void {
    const seen = (entity: Entity): boolean => primitiveOf(this.scene, entity).visible !== false;
    this.#origin.copy(view.origin);
    this.#tick = view.tick;
    this.#skidMarks.visible = !this.scene.find("RoadTreadmill")?.scrollSpeed; // they would not scroll
    this.#skidMarks.follow(view);
    this.#cars.update(view.cars);
    this.#auras.update(view.cars.filter((car) => car.effects));
    this.#patches.update(view.patches);
    const things = view.triggers.filter((each) => each.armed && isSolid(this.scene, each));
    this.#triggers.update(view.triggers.filter((each) => seen(each) && !isSolid(this.scene, each)));
    this.#obstacles.update(view.obstacles.filter(seen));
    if (this.#fixtures?.revision !== this.scene.revision)
      this.#fixtures = { revision: this.scene.revision, list: fixturesOf(this.scene) };
    const fixtures = this.#fixtures.list.map((fixture) => ({
      ...fixture,
      ...new Vector3().subVectors(fixture, view.origin),
    }));
    this.#props.update([...fixtures, ...view.props, ...things].filter(seen));
  }

  /** The id of the nearest. */
  hitBy(ray: Raycaster): string | undefined {
    const casts = [this.#cars, this.#obstacles, this.#props, this.#triggers, this.#patches];
    return casts.flatMap((cast) => cast.hits(ray)).sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  #cast<Item extends Entity>(
    look: (item: Item) => unknown,
    build: (item: Item, primitive: Primitive) => Object3D,
    adjust: Role<Item>["adjust"] = (model, item) => this.#tilt(model, item),
  ): Cast<Item> {
    const role: Role<Item> = {
      look: (item) => [look(item), primitiveOf(this.scene, item)],
      build: (item) => build(item, primitiveOf(this.scene, item)),
      adjust,
    };
    const cast = new Cast(role);
    this.add(cast);
    return cast;
  }

  #drive(model: Vehicle, car: Car): void {
    const flight = this.#flights.get(model) ?? new Flight();
    this.#flights.set(model, flight);
    flight.pose(model, car, this.#tick, this.#origin.clone().add(car), this.#tilt(model, car));
    this.#skidMarks.trace(model, car);
  }

  /** Returns the ground's normal, on a track. */
  #tilt(model: Object3D, entity: Entity): Vector3 | undefined {
    const place = this.#origin.clone().add(entity);
    const up = Centreline.of(this.scene)?.nearest(entity.id, place).up;
    if (up) model.quaternion.premultiply(new Quaternion().setFromUnitVectors(UP, up));
    return up;
  }
}
