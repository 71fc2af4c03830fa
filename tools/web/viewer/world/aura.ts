/** What marks a car's effects. The viewer knows no game, so each gets a colour from its name. */
import { Color, MeshBasicMaterial, type Object3D, SphereGeometry, TorusGeometry } from "three";
import { Kit } from "./kit.js";
import type { Size } from "./vehicle.js";

const MARGIN_M = 0.35;
const RING_GAP_M = 0.15;

export function effectColor(name: string): Color {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return new Color().setHSL(hue / 360, 0.95, 0.5);
}

/** A ring round the car for each effect, under a faint dome. */
export function buildAura(effects: string[], size: Partial<Size>): Object3D {
  const { width = 2, height = 1, depth = 4 } = size;
  const [x, z] = [width, depth].map((side) => side * 0.6 + MARGIN_M) as [number, number];
  const film = (opacity: number) =>
    new MeshBasicMaterial({ transparent: true, depthWrite: false, opacity });
  const rings = new Kit();
  for (const [index, name] of effects.entries()) {
    const ring = new TorusGeometry(1, 0.025, 6, 40).rotateX(Math.PI / 2).scale(x, 1.5, z);
    rings.add(ring, effectColor(name), [0, index * RING_GAP_M, 0]);
  }
  const dome = new SphereGeometry(1, 20, 8, 0, 2 * Math.PI, 0, Math.PI / 2);
  dome.scale(x, height + MARGIN_M, z);
  const tint = new Kit().add(dome, effectColor(effects.at(-1) ?? ""));
  return rings.build(film(0.9)).add(tint.build(film(0.2)));
}
