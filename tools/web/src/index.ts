/**
 * Camber's client, for browsers and Node.js. It draws nothing.
 *
 *     const client = await connect("localhost:7400", { name: "Ada" });
 *     client.on("surfacePatch.entered", (event) => skid(event.entityId));
 *     client.drive({ throttle: 1, steer: -0.25 });
 *     draw(client.view()); // with each frame
 */
export * from "./api.js";
export type { Commands, WorldEvents } from "./catalogue.js";
export { Client, type ConnectOptions, connect, type Stats } from "./client.js";
export { CamberError } from "./error.js";
export type * from "./events.js";
export { Ghost, type GhostPose } from "./ghost.js";
export type { Bar, Change, Queue, Roster, Said, SayOptions, Target } from "./orders.js";
export type * from "./protocol.js";
export type * from "./records.js";
export type { Scene, SceneEntity } from "./scene.js";
export type * from "./snapshot.js";
export type { View } from "./view.js";
