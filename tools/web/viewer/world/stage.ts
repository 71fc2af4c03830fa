/** The canvas, and all that is drawn on it. */
import type { Car, Client, GhostPose, Scene as Setting, View } from "camber-client";
import {
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  type Object3D,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { api } from "../address.js";
import { attempt } from "../panels/toast.js";
import { Camera, type Subject } from "./camera.js";
import { Centreline } from "./centreline.js";
import { Entities } from "./entities.js";
import { GhostCar } from "./ghost_car.js";
import { buildTrack, Ground } from "./ground.js";
import { discard } from "./kit.js";
import { Outlines, type Overlay } from "./outlines.js";
import { SKY } from "./palette.js";
import { roadCast } from "./road.js";
import { buildSky } from "./sky.js";
import { Walls } from "./walls.js";

const MAX_PIXEL_RATIO = 2;
const TRACK_SIGHT_M = 1700;
const PLAIN_SIGHT_M = 520;
const MIN_SIGHT_M = 120;

/** Between a car's nose and its path, so that a slide shows. */
function chaseYaw({ yaw, vx, vz, speed }: Car): number {
  const sideways = vx * Math.cos(yaw) - vz * Math.sin(yaw);
  return yaw + (0.7 * sideways) / Math.max(speed, 10);
}

async function loadTrack(room: string): Promise<{ model: Object3D; walls: Walls }> {
  const model = await buildTrack(await api().trackMesh(room));
  return { model, walls: new Walls(model) };
}

/** What belongs to one welcome. */
class World extends Group {
  readonly ground: Ground;
  readonly ghost = new GhostCar();
  readonly outlines: Outlines;
  readonly entities: Entities;
  readonly #road: ReturnType<typeof roadCast>;
  walls?: Walls;

  constructor(readonly setting: Setting) {
    super();
    this.ground = new Ground(setting);
    this.entities = new Entities(setting);
    this.#road = roadCast(setting);
    this.outlines = new Outlines(setting);
    this.add(this.ground, this.#road, this.entities, this.ghost, this.outlines);
    this.scale.x = setting.handedness === "left" ? -1 : 1; // three.js is right-handed
  }

  update(view: View): void {
    this.ground.update(view);
    this.#road.update(view.slabs);
    this.entities.update(view);
  }

  /** On an endless road the fog closes in just before the ring of slabs ends. */
  get sight(): number {
    const road = this.setting.find("RoadTreadmill") as Record<string, number> | undefined;
    if (!road) return this.setting.hasTrack ? TRACK_SIGHT_M : PLAIN_SIGHT_M;
    const { segmentCount = 12, segmentLength = 20, recycleBehind = 20 } = road;
    return Math.max((segmentCount - 1) * segmentLength - recycleBehind, MIN_SIGHT_M);
  }

  subject({ car, origin }: View): Subject {
    if (!car) return { yaw: 0, speed: 0, slope: 0, depth: 4, lift: 0 };
    const up = Centreline.of(this.setting)?.nearest(car.id, origin).up;
    const slope = up ? -(up.x * Math.sin(car.yaw) + up.z * Math.cos(car.yaw)) / up.y : 0;
    const { MeshPrimitive, CarDrive } = this.setting.componentsOf(car);
    const yaw = CarDrive?.holdZ ? 0 : chaseYaw(car) * this.scale.x;
    const placeOf = (spot: Vector3): Vector3 => spot.clone().multiply(this.scale).add(origin);
    return {
      yaw,
      speed: car.speed,
      slope,
      depth: Number(MeshPrimitive?.depth ?? 4),
      lift: car.lift,
      isWalled: (from, to) => this.walls?.areBetween(placeOf(from), placeOf(to)) ?? false,
    };
  }
}

export class Stage {
  readonly camera = new Camera();
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly canvas = this.#renderer.domElement;
  readonly #scene = new Scene();
  readonly #fog = new Fog(SKY.haze);
  readonly #sky = buildSky();
  #world: World;
  #track?: { key: string; parts: ReturnType<typeof loadTrack> };

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    const sun = new DirectionalLight(SKY.sun, 1.9);
    sun.position.set(-0.6, 0.75, -0.35);
    this.#world = new World(client.scene);
    this.#scene.add(this.#sky, sun, new HemisphereLight("#dcebff", "#c2b9a0", 1.7));
    this.#scene.fog = this.#fog;
    this.#resize();
    addEventListener("resize", () => this.#resize(), { signal });
    signal.addEventListener("abort", () => {
      this.#renderer.setAnimationLoop(null);
      this.#renderer.dispose();
      this.#renderer.forceContextLoss();
    });
  }

  /** After each welcome. */
  rebuild(): void {
    discard(this.#world);
    this.#world = new World(this.client.scene);
    this.#scene.add(this.#world);
    if (this.client.scene.hasTrack) attempt(this.#addTrack(this.#world));
  }

  run(
    extrasOf: (view: View) => Overlay & { ghost?: GhostPose },
    afterFrame: (view: View) => void,
  ): void {
    let last: number | undefined;
    this.#renderer.setAnimationLoop((now) => {
      const view = this.client.view();
      this.#world.update(view);
      const extras = extrasOf(view);
      this.#world.ghost.update(extras.ghost);
      this.#world.outlines.update(view, extras);
      this.camera.follow(this.#world.subject(view), (now - (last ?? now)) / 1000);
      this.#sky.position.copy(this.camera.position);
      this.#fog.far = this.#world.sight;
      this.#fog.near = this.#fog.far * 0.22;
      this.#renderer.render(this.#scene, this.camera);
      afterFrame(view);
      last = now;
    });
  }

  /** The entity that was drawn at a spot on the page. */
  entityAt({ clientX, clientY }: MouseEvent): string | undefined {
    const ray = new Raycaster();
    const spot = new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    ray.setFromCamera(spot, this.camera);
    return this.#world.entities.hitBy(ray);
  }

  /** Moves the picture up, so that panels over so many pixels of its foot do not hide the car. */
  coverFoot(pixels: number): void {
    this.camera.setViewOffset(innerWidth, innerHeight, 0, pixels * 0.6, innerWidth, innerHeight);
  }

  /** The spot on the page just over a car, unless that is behind the camera. */
  spotOver({ x, y, z }: Car): { x: number; y: number } | undefined {
    const spot = new Vector3(x * this.#world.scale.x, y, z);
    spot.addScaledVector(this.camera.up, this.camera.clearance).project(this.camera);
    if (Math.abs(spot.z) > 1) return undefined;
    return { x: ((1 + spot.x) / 2) * innerWidth, y: ((1 - spot.y) / 2) * innerHeight };
  }

  /** A resume, a seek or a rematch keeps the track, so its mesh is fetched once for each track. */
  async #addTrack(world: World): Promise<void> {
    const { room, seed } = this.client.welcome;
    const key = JSON.stringify([
      room,
      seed,
      this.client.scene.find("Track"),
      this.client.scene.find("TrackScatter"),
    ]);
    if (this.#track?.key !== key) this.#track = { key, parts: loadTrack(room) };
    const { model, walls } = await this.#track.parts.catch((cause) => {
      this.#track = undefined;
      throw cause;
    });
    if (world !== this.#world) return;
    world.ground.add(model);
    world.walls = walls;
    this.canvas.dataset.track = "loaded";
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.zoom = Math.min(Math.sqrt(this.camera.aspect), 1); // so an upright phone sees the road
  }
}
