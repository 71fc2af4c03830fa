/** Builds a model of flat-coloured parts as one mesh, so that it costs one draw. */
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  Float32BufferAttribute,
  LineSegments,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

type Triple = [number, number, number];

export class Kit {
  readonly #parts: BufferGeometry[] = [];

  add(shape: BufferGeometry, color: ColorRepresentation, at: Triple = [0, 0, 0]): this {
    const part = (shape.index ? shape.toNonIndexed() : shape).translate(...at);
    const rgb = new Color(color).toArray();
    const colors = Array.from({ length: part.getAttribute("position").count }, () => rgb).flat();
    part.setAttribute("color", new Float32BufferAttribute(colors, 3)).deleteAttribute("uv");
    part.computeVertexNormals();
    this.#parts.push(part);
    return this;
  }

  box(size: Triple, color: ColorRepresentation, at?: Triple): this {
    return this.add(new BoxGeometry(...size), color, at);
  }

  /** A rectangle that lies on the ground. */
  flat(width: number, depth: number, color: ColorRepresentation, at?: Triple): this {
    return this.add(new PlaneGeometry(width, depth).rotateX(-Math.PI / 2), color, at);
  }

  build(material: Material = new MeshLambertMaterial()): Mesh {
    material.vertexColors = true;
    return new Mesh(mergeGeometries(this.#parts), material);
  }
}

/** Takes an object out of the scene, and frees what it holds on the graphics card. */
export function discard(object: Object3D): void {
  object.removeFromParent().traverse((part) => {
    if (!(part instanceof Mesh || part instanceof LineSegments)) return;
    part.geometry.dispose();
    part.material.map?.dispose();
    part.material.dispose();
  });
}

/** The same numbers from 0 to 1 for the same seed, so that scenery stays where it is. */
export function seededRandom(seed: number): () => number {
  let rolls = 0;
  return () => {
    const wave = Math.sin(seed * 127.1 + ++rolls * 311.7) * 43758.5453;
    return wave - Math.floor(wave);
  };
}
