/** The world's colours: a late afternoon, in which a scene's own colours stand out. */
import type { Entity, Scene } from "camber-client";
import { Color, SRGBColorSpace } from "three";

export const SKY = { zenith: "#3f7fc9", middle: "#8fbfe6", haze: "#dfe8ea", sun: "#fff3dc" };
export const HILLS = ["#bfd0dc", "#b2c6cd"];
export const LAND = { grass: ["#7ba356", "#759d51"], gravel: "#b5a284", kerb: "#c9ccce" };
export const ROAD = { even: "#454950", odd: "#3d4148", line: "#eef0ec", edge: "#f2d678" };
export const LEAVES = ["#3f6f45", "#4f7f42", "#6a8f3f", "#35603f"];
export const SURFACES: Record<string, string> = {
  oil: "#15131c",
  ice: "#bfe6f7",
  gravel: "#a08a66",
};

/** Seats are clones of the first, so they need colours of their own to be told apart. */
const LIVERIES = [
  "#2f9be0",
  "#35c48b",
  "#b06be8",
  "#f2f2ee",
  "#ff7fb0",
  "#1fc7c7",
  "#ff8a2a",
  "#a9d63b",
];

/** A colour in any of the forms that a scene takes. */
export function colorOf(value: unknown, otherwise: string): Color {
  if (typeof value === "string" || typeof value === "number") return new Color(value);
  if (!value || typeof value !== "object") return new Color(otherwise);
  const { r, g, b } = value as { r?: number; g?: number; b?: number };
  const [red = 0, green = 0, blue = 0] = Array.isArray(value) ? value : [r, g, b];
  return new Color().setRGB(red, green, blue, SRGBColorSpace);
}

export function paintOf(scene: Scene, car: Pick<Entity, "id" | "source">): Color {
  const painted = scene.ownOf(car.id).MeshPrimitive?.color ?? undefined;
  const own = scene.componentsOf(car).MeshPrimitive?.color;
  const ofClass = scene.entities.get(car.source ?? "")?.tags?.includes("class") && own;
  const seat = /#(\d+)$/.exec(car.id)?.[1];
  if (seat && !ofClass && painted === undefined)
    return new Color(LIVERIES[(Number(seat) + LIVERIES.length - 2) % LIVERIES.length]);
  return colorOf(own, "#e4572e");
}
