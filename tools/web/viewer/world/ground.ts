/** What stays where it is: a track, or else the plain under everything, and the finish line. */
import type { Scene, View } from "camber-client";
import {
  CanvasTexture,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Centreline } from "./centreline.js";
import { Kit } from "./kit.js";
import { LAND, ROAD } from "./palette.js";

const TILE_M = 20;
const TILES = 80;
const TILE_PIXELS = 256;
const SQUARE_M = 0.7;
const MAX_SQUARES = 60;
const GANTRY_M = 6.2;

function pavingTexture(): CanvasTexture {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = TILE_PIXELS;
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const half = TILE_PIXELS / 2;
  const fill = (color: string, ...boxes: [number, number, number, number][]): void => {
    pen.fillStyle = color;
    for (const box of boxes) pen.fillRect(...box);
  };
  fill("#5d626a", [0, 0, TILE_PIXELS, TILE_PIXELS]);
  fill("#565b63", [0, 0, half, half], [half, half, half, half]);
  fill("#c9ccce", [0, 0, TILE_PIXELS, 2], [0, 0, 2, TILE_PIXELS]);
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.set(TILES, TILES);
  return Object.assign(texture, { colorSpace: SRGBColorSpace, anisotropy: 8 });
}

/** The file's physical materials cost much more to draw, and look the same on matte ground. */
export async function buildTrack(file: ArrayBuffer): Promise<Object3D> {
  const { scene } = await new GLTFLoader().parseAsync(file, "");
  scene.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const { color, side, vertexColors } = part.material;
    part.material = new MeshLambertMaterial({ color, side, vertexColors });
  });
  return scene;
}

/** A chequered line under a chequered gantry. */
function finishLine(width: number): Object3D {
  const kit = new Kit();
  const squares = Math.min(Math.ceil(width / SQUARE_M), MAX_SQUARES);
  const size = width / squares;
  for (let i = 0; i < 2 * squares; i++) {
    const [x, row] = [((i >> 1) + 0.5) * size - width / 2, i & 1];
    const color = (i >> 1) % 2 === row ? ROAD.line : "#1b1e24";
    kit.flat(size, size, color, [x, 0.04, (row - 0.5) * size]);
    kit.box([size, size, 0.3], color, [x, GANTRY_M + row * size, 0]);
  }
  kit.box([width + 6, 0.3, 0.4], "#ffc233", [0, GANTRY_M - size / 2 - 0.15, 0]);
  for (const side of [-1, 1])
    kit.box([0.4, GANTRY_M + 1, 0.5], "#2a3038", [side * (width / 2 + 3), GANTRY_M / 2 - 0.7, 0]);
  return kit.build(new MeshBasicMaterial()); // unlit, to be bright against the sun too
}

function laneAt(scene: Scene, along: number): ReturnType<Centreline["laneAt"]> {
  const centreline = Centreline.of(scene);
  if (centreline) return centreline.laneAt(along);
  const road = scene.find("RoadTreadmill") ?? {};
  const [swing, rate] = [
    Number(road.curveAmplitude ?? 0),
    (2 * Math.PI) / Number(road.curveWavelength ?? 1),
  ];
  return {
    middle: new Vector3(swing * Math.sin(rate * along), Number(road.roadY ?? 0), along),
    forward: new Vector3(swing * rate * Math.cos(rate * along), 0, 1),
    up: new Vector3(0, 1, 0),
    width: Number(road.laneWidth ?? TILE_M),
  };
}

/** Its children are in the world's own coordinates. */
export class Ground extends Group {
  readonly #plain?: Mesh;
  #finish?: { model: Object3D; along: number; width: number };

  constructor(private readonly scene: Scene) {
    super();
    if (Centreline.of(scene)) return;
    const road = scene.find("RoadTreadmill");
    const look = road ? { color: LAND.grass[0] } : { map: pavingTexture() };
    const sheet = new PlaneGeometry(TILE_M * TILES, TILE_M * TILES, 8, 8).rotateX(-Math.PI / 2);
    this.#plain = new Mesh(sheet, new MeshLambertMaterial(look));
    this.#plain.position.y = road ? Number(road.roadY ?? 0) - 0.3 : 0;
    this.#plain.renderOrder = 1; // after the slabs, which hide most of it
    this.add(this.#plain);
  }

  #standFinish(along: number): void {
    const { middle, forward, up, width } = laneAt(this.scene, along);
    if (this.#finish && this.#finish.width !== width) this.remove(this.#finish.model);
    const model = this.#finish?.width === width ? this.#finish.model : finishLine(width);
    model.position.copy(middle);
    model.quaternion.setFromRotationMatrix(new Matrix4().lookAt(forward, new Vector3(), up));
    this.add(model);
    this.#finish = { model, along, width };
  }

  update({ origin, race }: View): void {
    // A delta stream of rules 1 has no finish, and gives 0, which is right only for a loop.
    const along = race?.laps
      ? race.finishAlong || (Centreline.of(this.scene)?.closed ? 0 : race.distance)
      : undefined;
    if (along !== undefined && along !== this.#finish?.along) this.#standFinish(along);
    this.position.copy(origin).negate();
    const snap = (metres: number): number => Math.round(metres / TILE_M) * TILE_M;
    this.#plain?.position.setX(snap(origin.x)).setZ(snap(origin.z));
  }
}
