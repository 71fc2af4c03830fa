/** The steep faces of a track's model, by place, so that a line of sight is quick to try. */
import { Box3, type Mesh, type Object3D, Ray, Triangle, Vector3 } from "three";

/** The most that a wall's normal points up or down. */
const MOST_UPWARD = 0.6;
const LEAST_CELL_M = 8;

function steepFacesOf({ geometry }: Mesh): Triangle[] {
  const { index, attributes } = geometry;
  const [face, normal, faces] = [new Triangle(), new Vector3(), [] as Triangle[]];
  if (!index || !attributes.position) return faces;
  for (let i = 0; i < index.count; i += 3) {
    const corners = [index.getX(i), index.getX(i + 1), index.getX(i + 2)] as const;
    face.setFromAttributeAndIndices(attributes.position, ...corners).getNormal(normal);
    if (normal.lengthSq() > 0 && Math.abs(normal.y) < MOST_UPWARD) faces.push(face.clone());
  }
  return faces;
}

export class Walls {
  /** Each face is in the cell of its first corner, and reaches no further than the next. */
  readonly #cells = new Map<string, Triangle[]>();
  readonly #cellSize: number;

  /** Trees and the like are left out, since they hide a car only for a moment. */
  constructor(model: Object3D) {
    const faces = model
      .getObjectsByProperty("isMesh", true)
      .flatMap((part) => (part.name.startsWith("props") ? [] : steepFacesOf(part as Mesh)));
    this.#cellSize = faces.reduce(
      (most, { a, b, c }) => Math.max(most, a.distanceTo(b), a.distanceTo(c)),
      LEAST_CELL_M,
    );
    for (const face of faces) {
      const key = `${this.#cellOf(face.a.x)} ${this.#cellOf(face.a.z)}`;
      const cell = this.#cells.get(key) ?? [];
      cell.push(face);
      this.#cells.set(key, cell);
    }
  }

  /** Both are in the world's own coordinates. */
  areBetween(from: Vector3, to: Vector3): boolean {
    const [ray, hit] = [new Ray(from).lookAt(to), new Vector3()];
    const blocks = ({ a, b, c }: Triangle): boolean =>
      ray.intersectTriangle(a, b, c, false, hit) !== null &&
      from.distanceTo(hit) < from.distanceTo(to);
    const { min, max } = new Box3().setFromPoints([from, to]).expandByScalar(this.#cellSize);
    for (let x = this.#cellOf(min.x); x <= this.#cellOf(max.x); x++)
      for (let z = this.#cellOf(min.z); z <= this.#cellOf(max.z); z++)
        if (this.#cells.get(`${x} ${z}`)?.some(blocks)) return true;
    return false;
  }

  #cellOf(metres: number): number {
    return Math.floor(metres / this.#cellSize);
  }
}
