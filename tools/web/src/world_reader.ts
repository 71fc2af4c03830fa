/** Makes objects of a view that wasm/shell.h has laid out, in the order of snapshot_layout.c. */
import { unpack } from "./pack.js";
import type {
  Car,
  Entity,
  Footprint,
  Obstacle,
  Patch,
  Prop,
  Race,
  Slab,
  Standing,
  Trigger,
  World,
  WorldVars,
} from "./snapshot.js";

const KINDS = ["driver", "traffic", "enemy"] as const;
const PHASES = ["waiting", "countdown", "running", "over"] as const;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** It keeps the texts and Vars of its last view, so each source of views needs a reader of its own. */
export class WorldReader {
  #numbers: Float64Array = new Float64Array();
  #at = 0;
  #texts: string[] = [];
  #textAt = 0;
  #vars: WorldVars | null = null;
  #onTrack = false;

  /** `numbers` spans the module's whole memory, and the view starts at the index `at`. */
  read(numbers: Float64Array, at: number, onTrack: boolean): World {
    this.#numbers = numbers;
    this.#at = at;
    this.#textAt = 0;
    this.#onTrack = onTrack;
    const tick = this.#number();
    const texts = this.#bytes();
    if (texts) this.#texts = decoder.decode(texts).split("\0");
    const vars = this.#bytes();
    if (vars) this.#vars = unpack(vars) as WorldVars | null;

    const cars = this.#list(this.#car);
    const patches = this.#list(this.#patch);
    const obstacles = this.#list(this.#obstacle);
    const triggers = this.#list(this.#trigger);
    const props = this.#list(this.#prop);
    const [race] = this.#list(this.#race);
    const standings = this.#list(this.#standing);
    const slabs = this.#list(this.#slab);
    const world: World = { tick, cars, slabs, patches, obstacles, triggers, props };
    if (race) world.race = Object.assign(race, { standings });
    if (this.#vars) world.vars = this.#vars;
    return world;
  }

  #bytes(): Uint8Array | undefined {
    const address = this.#number();
    const size = this.#number();
    return size > 0 ? new Uint8Array(this.#numbers.buffer, address, size) : undefined;
  }

  #number(): number {
    return this.#numbers[this.#at++] as number;
  }

  #flag(): boolean {
    return this.#number() !== 0;
  }

  #text(): string {
    return this.#texts[this.#textAt++] as string;
  }

  #list<Item>(read: () => Item): Item[] {
    const items = [];
    for (let left = this.#number(); left > 0; left--) items.push(read.call(this));
    return items;
  }

  /** The keys that all entities have. The caller adds the rest. */
  #entity<Whole extends Entity>(): Whole {
    const entity: Entity = {
      id: this.#text(),
      x: this.#number(),
      z: this.#number(),
      yaw: this.#number(),
      y: this.#number(),
    };
    const source = this.#text();
    const along = this.#number();
    const across = this.#number();
    if (source !== entity.id) entity.source = source;
    if (this.#onTrack) {
      entity.along = along;
      entity.across = across;
    }
    return entity as Whole;
  }

  #prop<Whole extends Prop = Prop>(): Whole {
    const prop = this.#entity<Whole>();
    prop.vx = this.#number();
    prop.vz = this.#number();
    return prop;
  }

  #car(): Car {
    const car = this.#prop<Car>();
    car.speed = this.#number();
    car.kind = KINDS[this.#number()] as Car["kind"];
    const handles = this.#flag();
    const handling = {
      grip: this.#number(),
      maxSpeed: this.#number(),
      acceleration: this.#number(),
      braking: this.#number(),
      steerRate: this.#number(),
      drag: this.#number(),
    };
    if (handles) car.handling = handling;
    car.yawRate = this.#number();
    car.airborne = this.#flag();
    car.lift = this.#number();
    const chosen = this.#text();
    if (chosen) car.class = chosen;
    const effects = this.#text();
    if (effects) car.effects = effects.split(" ");
    return car;
  }

  #shaped<Whole extends Entity & Footprint>(): Whole {
    const entity: Footprint = this.#entity<Whole>();
    entity.shape = this.#flag() ? "disc" : "box";
    const radius = this.#number();
    const halfWidth = this.#number();
    const halfDepth = this.#number();
    if (entity.shape === "disc") {
      entity.radius = radius;
    } else {
      entity.halfWidth = halfWidth;
      entity.halfDepth = halfDepth;
    }
    return entity as Whole;
  }

  #patch(): Patch {
    const patch = this.#shaped<Patch>();
    patch.surface = this.#text();
    patch.enabled = this.#flag();
    return patch;
  }

  #trigger(): Trigger {
    const trigger = this.#shaped<Trigger>();
    trigger.armed = this.#flag();
    return trigger;
  }

  #obstacle(): Obstacle {
    const obstacle = this.#entity<Obstacle>();
    obstacle.halfWidth = this.#number();
    obstacle.halfDepth = this.#number();
    return obstacle;
  }

  #race(): Omit<Race, "standings"> {
    return {
      seconds: this.#number(),
      phase: PHASES[this.#number()] as Race["phase"],
      laps: this.#number(),
      distance: this.#number(),
      startAlong: this.#number(),
      finishAlong: this.#number(),
    };
  }

  #standing(): Standing {
    const standing: Standing = {
      id: this.#text(),
      distance: this.#number(),
      position: this.#number(),
      laps: this.#number(),
      lastLapSeconds: this.#number() || null,
      bestLapSeconds: this.#number() || null,
      finished: this.#flag(),
      finishSeconds: this.#number() || null,
      wrongWay: this.#flag(),
    };
    if (this.#flag()) standing.eliminated = true;
    const scored = this.#flag();
    const score = this.#number();
    if (scored) standing.score = score;
    return standing;
  }

  #slab(): Slab {
    return {
      id: this.#text(),
      x: this.#number(),
      z: this.#number(),
      yaw: this.#number(),
      y: this.#number(),
      index: this.#number(),
    };
  }
}
