/** The keyboard, gamepads and touch. They reach the client by events and a timer, never by frames. */
import type { Client } from "camber-client";
import { isForOthers } from "./shortcuts.js";

const POLL_MS = 16;
const MAX_BUTTONS = 16;
const DEAD_ZONE = 0.12;
/** Below this speed in m/s, the brake key reverses. */
const REVERSE_BELOW = 1;
/** In the standard mapping. */
const Pad = {
  a: 0,
  b: 1,
  x: 2,
  y: 3,
  leftBumper: 4,
  rightBumper: 5,
  leftTrigger: 6,
  rightTrigger: 7,
} as const;
/** By bit: the handbrake, the rescue, and then the game's own, the first two for either hand. */
const BUTTON_KEYS = [
  ["Space"],
  ["KeyR"],
  ["KeyE", "KeyJ", "Digit1"],
  ["KeyQ", "KeyK", "Digit2"],
  ["KeyX", "Digit3"],
  ["KeyZ", "Digit4"],
  ...[..."56789"].map((digit) => [`Digit${digit}`]),
];
const BUTTON_PADS = [Pad.b, Pad.y, Pad.x, Pad.leftBumper, Pad.rightBumper];

export interface Pedals {
  forward: number;
  back: number;
  steer: number;
  /** By bit. */
  buttons: boolean[];
}

/** The first key of each of the room's buttons that has one. */
export function buttonKeys({ welcome }: Client): [key: string, button: string][] {
  const names = welcome.buttons?.slice(0, BUTTON_KEYS.length) ?? [];
  return names.map((name, bit) => [
    String(BUTTON_KEYS[bit]?.[0]).replace(/^(Key|Digit)/, ""),
    name,
  ]);
}

/** A car with `holdZ` only steers: it has no use for pedals or the handbrake. */
export function onlySteers({ snapshot, welcome, scene }: Client): boolean {
  const car = snapshot.cars.find(({ id }) => id === welcome.car);
  return Boolean(car && scene.componentsOf(car).CarDrive?.holdZ);
}

function addGamepad(pedals: Pedals, pad: Gamepad): void {
  const pressed = (index: number): number => pad.buttons[index]?.value ?? 0;
  const stick = pad.axes[0] ?? 0;
  pedals.forward += pressed(Pad.rightTrigger) + pressed(Pad.a);
  pedals.back += pressed(Pad.leftTrigger);
  for (const [bit, index] of BUTTON_PADS.entries()) pedals.buttons[bit] ||= pressed(index) > 0.5;
  pedals.steer += (Math.sign(stick) * Math.max(Math.abs(stick) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
}

function rollsForward(client: Client): boolean {
  const car = client.snapshot.cars.find(({ id }) => id === client.welcome.car);
  return !!car && car.vx * Math.sin(car.yaw) + car.vz * Math.cos(car.yaw) > REVERSE_BELOW;
}

/**
 * Keys go by their place, so WASD is the same four on any layout. Call the function that this
 * returns when `touched` has changed.
 */
export function listenToDriver(client: Client, touched: Pedals, signal: AbortSignal): () => void {
  const down = new Set<string>();
  const held = (...codes: string[]): number => Number(codes.some((code) => down.has(code)));
  const update = (): void => {
    const pedals = {
      forward: held("KeyW", "ArrowUp") + touched.forward,
      back: held("KeyS", "ArrowDown") + touched.back,
      steer: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft") + touched.steer,
      buttons: Array.from(
        { length: MAX_BUTTONS },
        (_, bit) => held(...(BUTTON_KEYS[bit] ?? [])) > 0 || Boolean(touched.buttons[bit]),
      ),
    };
    for (const pad of navigator.getGamepads?.() ?? []) if (pad) addGamepad(pedals, pad);
    const braking = rollsForward(client) ? pedals.back : 0;
    const { buttons } = client.welcome;
    client.drive({
      throttle: pedals.forward - (pedals.back - braking),
      brake: braking + Number(!buttons && pedals.buttons[0]), // where there is no handbrake
      steer: pedals.steer,
      buttons: buttons?.filter((_, bit) => pedals.buttons[bit]),
    });
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.type === "keyup") down.delete(event.code);
    else if (!isForOthers(event)) down.add(event.code);
    if (client.welcome.car && down.has(event.code) && /^(Arrow|Space)/.test(event.code))
      event.preventDefault();
    update();
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  addEventListener("blur", () => down.clear(), { signal });
  const poll = setInterval(update, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(poll));
  return update;
}
