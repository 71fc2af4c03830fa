// A fight on an endless highway. Hold `fire` to shoot. Pass traffic and wreck raiders for a score,
// while the pace rises. The match ends when time is up or nobody is left, and the best score wins.

const MATCH_SECONDS = 180;
const WAVE_SECONDS = 20;
/** What each wave after the first adds to every speed. */
const PACE_PER_WAVE = 0.06;

const FULL_HEALTH = 100;
const BULLET_DAMAGE = 25;
const SHELL_DAMAGE = 12;
const HEALTH_FOR_KILL = 5;
/** A crash costs a point of health for each m/s of closing speed above this. */
const HARMLESS_SPEED = 6;

const RELOAD_SECONDS = 0.25;
const RAIDER_RANGE = 55;
const SHELL_SPEED = 30; // over the raider's own

const SCORE_FOR_PASS = 10;
const SCORE_FOR_KILL = 100;
const LOOK_SECONDS = 0.25;

const alive = () => seats().filter((car) => car.active);
const isOn = () => race?.phase === "running";

// ---- The match ----

/** @param {Entity} car */
function setPace(car) {
  const maxSpeedScale = 1 + PACE_PER_WAVE * ((entity("Match")?.vars.wave ?? 1) - 1);
  command("car.effect", { entityId: car.id, name: "pace", seconds: MATCH_SECONDS, maxSpeedScale });
}

function nextWave() {
  const match = entity("Match");
  const spawner = entity("Traffic")?.props.RoadSpawner;
  if (!match || !spawner) return;
  match.vars.wave += 1;
  const props = {
    trafficSpeed: Math.min(spawner.trafficSpeed * (1 + PACE_PER_WAVE), 100),
    enemySpeed: Math.min(spawner.enemySpeed * (1 + PACE_PER_WAVE), 100),
    enemyChance: Math.min(spawner.enemyChance + 0.05, 0.7),
  };
  command("set", { entityId: "Traffic", component: "RoadSpawner", props });
  alive().forEach(setPace);
  after(WAVE_SECONDS, "wave");
}

// Traffic would only drive away from a lobby.
on("open", () => command("roadSpawner.spawning.set", { spawning: false }));

on("start", () => {
  command("roadSpawner.spawning.set", { spawning: true });
  after(MATCH_SECONDS, "time");
  after(WAVE_SECONDS, "wave");
});

on("seat.taken", ({ entityId }) => {
  const car = entity(entityId);
  if (car?.active && isOn()) setPace(car);
});

// ---- Damage ----

/**
 * @param {Entity} raider
 * @param {Entity | null} by
 */
function wreck(raider, by) {
  emit("kill", { entityId: raider.id, by: by?.id, x: raider.x, z: raider.z });
  command("pool.release", { entityId: raider.id });
  if (!by?.active || by.seat === null) return;
  by.vars.kills += 1;
  by.vars.score += SCORE_FOR_KILL;
  by.vars.health = Math.min(by.vars.health + HEALTH_FOR_KILL, FULL_HEALTH);
}

/** @param {Entity} car */
function knockOut(car) {
  if (alive().length === 1) finish();
  command("seat.eliminate", { entityId: car.id });
}

/**
 * Plain traffic has no health, and takes no harm.
 * @param {Entity | null} car
 * @param {number} amount
 * @param {Entity | null} by
 */
function damage(car, amount, by) {
  if (!car?.active || car.vars.health === undefined || amount <= 0 || !isOn()) return;
  car.vars.health = Math.max(car.vars.health - amount, 0);
  emit("hurt", { entityId: car.id, amount });
  if (car.vars.health > 0) return;
  if (car.seat === null) wreck(car, by);
  else knockOut(car);
}

// Players' bullets do not hurt other players.
on("projectile.hit", ({ entityId, otherEntityId, ownerEntityId, kind }) => {
  const target = kind === "car" ? entity(otherEntityId) : null;
  if (entity(entityId)?.pool === "shell") damage(target, SHELL_DAMAGE, null);
  else if (target?.seat === null) damage(target, BULLET_DAMAGE, entity(ownerEntityId));
});

on("car.contact", ({ entityId, otherEntityId, speed }) => {
  const amount = Math.round(speed - HARMLESS_SPEED);
  if (amount <= 0) return;
  const [car, other] = [entity(entityId), entity(otherEntityId)];
  damage(car, amount, other);
  damage(other, amount, car);
});

// ---- Guns ----

/** @param {Entity | null} car */
function pullTrigger(car) {
  if (!car?.active || car.vars.reloading || !isOn()) return;
  command("pool.spawn", { pool: "bullet", owner: car.id });
  car.vars.reloading = true;
  after(RELOAD_SECONDS, "reloaded", { entityId: car.id });
}

on("button.pressed", ({ entityId, button }) => {
  if (button === "fire") pullTrigger(entity(entityId));
});

/** @param {Entity | null} car */
function reload(car) {
  if (!car) return;
  car.vars.reloading = false;
  if (car.input.buttons.includes("fire")) pullTrigger(car);
}

/**
 * A raider's shell keeps the raider's own velocity, so it can be dodged.
 * @param {Entity} raider
 * @param {Entity} prey
 */
function shell(raider, prey) {
  const [dx, dz] = [prey.x - raider.x, prey.z - raider.z];
  const push = SHELL_SPEED / Math.max(Math.hypot(dx, dz), 1);
  const [vx, vz] = [raider.vx + dx * push, raider.vz + dz * push];
  const speed = Math.min(Math.hypot(vx, vz), 200);
  command("pool.spawn", { pool: "shell", owner: raider.id, yaw: Math.atan2(vx, vz), speed });
}

/**
 * Each raider fires about once a second at the first player in range, and oftener as waves go by.
 * @param {Entity[]} players
 */
function raidersFire(players) {
  const chance = LOOK_SECONDS * (0.5 + 0.1 * (entity("Match")?.vars.wave ?? 1));
  for (const raider of tagged("enemy")) {
    if (Math.random() > chance) continue;
    const prey = players.find((car) => Math.abs(car.z - raider.z) < RAIDER_RANGE);
    if (prey) shell(raider, prey);
  }
}

// ---- Passing ----

/**
 * A car has passed what it is ahead of by less than it has gained since the last look.
 * @param {Entity} car
 */
function scorePasses(car) {
  for (const other of near(car.x, car.z, 20)) {
    const lead = car.z - other.z;
    if (other.pool === "traffic" && lead >= 0 && lead < (car.vz - other.vz) * LOOK_SECONDS) {
      car.vars.score += SCORE_FOR_PASS;
    }
  }
}

on("tick", () => {
  if (tick % Math.round(LOOK_SECONDS * tickRate) !== 0 || !isOn()) return;
  const players = alive();
  players.forEach(scorePasses);
  raidersFire(players);
});

on("game.emit", ({ name, data }) => {
  if (name === "reloaded") reload(entity(data?.entityId));
  else if (name === "wave" && isOn()) nextWave();
  else if (name === "time" && isOn()) finish();
});

// ---- Bots ----

/**
 * @param {Entity} car
 * @param {Entity} raider
 */
function isInSights(car, raider) {
  const [dx, dz] = [raider.x - car.x, raider.z - car.z];
  return dz > 0 && dz < 90 && Math.abs(dx - dz * Math.tan(car.yaw)) < 2.5;
}

bot((car) => ({
  buttons: tagged("enemy").some((raider) => isInSights(car, raider)) ? ["fire"] : [],
}));
