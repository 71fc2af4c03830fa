/** A pale car that can be seen through. */
import type { GhostPose } from "camber-client";
import { Color, Mesh } from "three";
import { Vehicle } from "./vehicle.js";

const OPACITY = 0.4;

export class GhostCar extends Vehicle {
  constructor() {
    super("racer", new Color("#e9f8ff"), {});
    this.traverse((part) => {
      if (part instanceof Mesh)
        Object.assign(part.material, { transparent: true, opacity: OPACITY, depthWrite: false });
    });
  }

  update(pose?: GhostPose): void {
    this.visible = Boolean(pose);
    if (!pose) return;
    this.position.set(pose.x, pose.y, pose.z);
    this.rotation.y = pose.yaw;
  }
}
