/** A leaderboard's lap or race, to draw. It is the C client's `camber_ghost`, in WebAssembly. */
import { CamberError } from "./error.js";
import { pack } from "./pack.js";
import type { GhostData } from "./records.js";
import type { Pose } from "./snapshot.js";
import type { View } from "./view.js";
import { Wasm, type WasmSource } from "./wasm.js";

export interface GhostPose extends Omit<Pose, "id"> {
  /** Into its lap or race. */
  seconds: number;
  /** By which the live car is behind it; negative if that is ahead. */
  gapSeconds: number;
}

export class Ghost {
  private constructor(
    readonly data: GhostData,
    private readonly wasm: Wasm,
  ) {}

  static async from(data: GhostData, source?: WasmSource): Promise<Ghost> {
    const wasm = await Wasm.open(source);
    wasm.put(pack(data));
    if (!wasm.shell.openGhost()) throw new CamberError("damaged", String(wasm.failure));
    return new Ghost(data, wasm);
  }

  /** In the world's own coordinates, so many seconds in, or at the nearer end. The gap is 0. */
  at(seconds: number): GhostPose {
    return this.#pose(this.wasm.shell.ghostAt(seconds), { x: 0, y: 0, z: 0 });
  }

  /**
   * In the view's coordinates, in a race against the followed car. A lap's ghost sets off again with
   * each of that car's laps, which it times, so call this with each frame. There is none if the car
   * has no standing, nor of a lap if the car has finished or its lap began before the first call.
   */
  beside({ race, car, origin }: View): GhostPose | undefined {
    const own = race?.standings.find(({ id }) => id === car?.id);
    if (!race || !own) return undefined;
    const { laps, distance, lastLapSeconds, finishSeconds } = own;
    const address = this.wasm.shell.ghostBeside(
      race.seconds,
      laps,
      distance,
      lastLapSeconds ?? 0,
      finishSeconds ?? Number.NaN,
    );
    return address === 0 ? undefined : this.#pose(address, origin);
  }

  #pose(address: number, origin: View["origin"]): GhostPose {
    const at = this.wasm.index(address);
    const [x = 0, y = 0, z = 0, yaw = 0, seconds = 0, gapSeconds = 0] = this.wasm.numbers.subarray(
      at,
      at + 6,
    );
    return { x: x - origin.x, y: y - origin.y, z: z - origin.z, yaw, seconds, gapSeconds };
  }
}
