/** An endless road. Each slab carries its own markings, verges, fields and trees. */
import type { Scene, Slab } from "camber-client";
import { ConeGeometry, CylinderGeometry, IcosahedronGeometry, type Object3D } from "three";
import { Cast } from "./cast.js";
import { Kit, seededRandom } from "./kit.js";
import { colorOf, LAND, LEAVES, ROAD } from "./palette.js";

const FIELD_M = 420;
const VERGE_M = 3;
const DASH_M = 10;
const PAINT_Y = 0.012;
const TREES_A_METRE = 0.3;
const MAX_PIECES = 40;

interface Road {
  laneWidth: number;
  segmentLength: number;
  roadThickness: number;
  verge: "none" | "gravel" | "wall";
  color?: unknown;
  altColor?: unknown;
  laneCount: number;
  laneSpacing: number;
  laneOffset: number;
}

/** A slab's id starts with its treadmill's. Lanes are the traffic's, or else about 3.5 m wide. */
function roadOf(scene: Scene, slab: Slab): Road {
  const id = slab.id.replace(/(#\d+)?:road:\d+$/, "");
  const road = scene.componentsOf({ id }).RoadTreadmill ?? scene.find("RoadTreadmill") ?? {};
  const {
    laneWidth = 10,
    segmentLength = 20,
    roadThickness = 0.2,
    verge,
    color,
    altColor,
  } = road as Partial<Road>;
  const usual = Math.max(Math.round(laneWidth / 3.5), 1);
  const lanes: Partial<Road> = scene.find("RoadSpawner") ?? {};
  const { laneCount = usual, laneSpacing = laneWidth / usual, laneOffset = 0 } = lanes;
  return {
    laneWidth,
    segmentLength,
    roadThickness,
    verge: verge ?? "none",
    color,
    altColor,
    laneCount,
    laneSpacing,
    laneOffset,
  };
}

/** The middles of equal pieces of a slab that are about `length` long. */
function pieces({ segmentLength }: Road, length: number): number[] {
  const count = Math.min(Math.max(Math.round(segmentLength / length), 1), MAX_PIECES);
  return Array.from({ length: count }, (_, i) => ((i + 0.5) / count - 0.5) * segmentLength);
}

function addMarkings(kit: Kit, road: Road): void {
  const half = road.laneWidth / 2;
  for (const side of [-1, 1])
    kit.flat(0.18, road.segmentLength, ROAD.edge, [side * (half - 0.35), PAINT_Y, 0]);
  const dashes = pieces(road, DASH_M);
  for (let lane = 1; lane < road.laneCount; lane++) {
    const x = road.laneOffset + (lane - road.laneCount / 2) * road.laneSpacing;
    if (Math.abs(x) > half - 1) continue;
    for (const z of dashes)
      kit.flat(0.16, (0.4 * road.segmentLength) / dashes.length, ROAD.line, [x, PAINT_Y, z]);
  }
}

function addVerge(kit: Kit, road: Road, side: number, odd: number): void {
  const length = road.segmentLength;
  const out = (metres: number): number => side * (road.laneWidth / 2 + metres);
  const grass = LAND.grass[odd] ?? "";
  kit.flat(VERGE_M, length, road.verge === "gravel" ? LAND.gravel : grass, [
    out(VERGE_M / 2),
    0,
    0,
  ]);
  kit.flat(FIELD_M, length, grass, [out(VERGE_M + FIELD_M / 2), 0, 0]);
  if (road.verge === "wall") {
    const blocks = pieces(road, 5);
    blocks.forEach((z, i) => {
      kit.box([0.5, 0.8, length / blocks.length], i % 2 ? "#d8443a" : ROAD.line, [
        out(0.25),
        0.4,
        z,
      ]);
    });
    return;
  }
  kit.flat(0.35, length, LAND.kerb, [out(0.175), PAINT_Y, 0]);
  for (const z of pieces(road, DASH_M * 2)) {
    kit.box([0.14, 1, 0.14], ROAD.line, [out(VERGE_M), 0.5, z]);
    kit.box([0.16, 0.2, 0.16], "#d8443a", [out(VERGE_M), 0.82, z]);
  }
}

function addTree(kit: Kit, x: number, z: number, roll: () => number): void {
  const height = 5 + roll() * 6;
  const leaves = LEAVES[Math.floor(roll() * LEAVES.length)] ?? "";
  kit.add(new CylinderGeometry(0.18, 0.28, height / 2, 5, 1, true), "#6b523c", [x, height / 4, z]);
  if (roll() < 0.45) {
    const crown = new IcosahedronGeometry(height * 0.33).rotateY(roll() * 3);
    kit.add(crown, leaves, [x, height * 0.6, z]);
    return;
  }
  kit.add(new ConeGeometry(height * 0.27, height * 0.6, 6), leaves, [x, height * 0.5, z]);
  kit.add(new ConeGeometry(height * 0.19, height * 0.45, 6), leaves, [x, height * 0.8, z]);
}

function buildSlab(road: Road, index: number): Object3D {
  const odd = index % 2;
  const shade = odd ? colorOf(road.altColor, ROAD.odd) : colorOf(road.color, ROAD.even);
  const kit = new Kit().flat(road.laneWidth, road.segmentLength, shade);
  const roll = seededRandom(index);
  addMarkings(kit, road);
  for (const side of [-1, 1]) {
    addVerge(kit, road, side, odd);
    for (const z of pieces(road, 1 / TREES_A_METRE))
      addTree(kit, side * (road.laneWidth / 2 + 9 + roll() ** 2 * 110), z, roll);
  }
  const model = kit.build();
  model.geometry.translate(0, road.roadThickness / 2, 0);
  model.matrixAutoUpdate = false;
  return model;
}

export function roadCast(scene: Scene): Cast<Slab> {
  return new Cast<Slab>({
    look: (slab) => [roadOf(scene, slab), slab.index],
    build: (slab) => buildSlab(roadOf(scene, slab), slab.index),
    // Sheared where the simulation turns it, so that a bend has no gaps between slabs.
    adjust: ({ matrix }, { x, y, z, yaw }) =>
      matrix.makeShear(0, 0, 0, 0, Math.tan(yaw), 0).setPosition(x, y, z),
  });
}
