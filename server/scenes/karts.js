// A kart race with items. Drive through a box for one, and press `item` to use it. Hold a drift,
// and straighten up for a boost.

/** Where the rows of boxes stand, as shares of a lap. */
const BOX_ROWS = [0.09, 0.36, 0.72];
const BOX_PLACES = [-4.8, -1.6, 1.6, 4.8];

/** The odds of each item for the leader and for the last kart. Those between get a blend. */
const ODDS = [
  { item: "oil", first: 6, last: 0 },
  { item: "shield", first: 3, last: 1 },
  { item: "shot", first: 0, last: 4 },
  { item: "boost", first: 1, last: 5 },
];

const BOOST_SECONDS = 1.8;
const SHIELD_SECONDS = 8;
const OIL_SECONDS = 25;
const SPIN_SECONDS = 1.1;
const MOST_SPEED_LOST = 20; // in m/s, to a spin-out
const MERCY_SECONDS = 3; // after a spin-out, in which a kart cannot be hit again

/** A drift is a slide of this many radians or more, at speed. */
const DRIFT_SLIP = 0.12;
const DRIFT_SPEED = 12;
/** How long a drift must be held for each length of boost, the best first. */
const DRIFT_REWARDS = [
  { held: 1.8, boost: 1.4 },
  { held: 0.8, boost: 0.7 },
];
const LOOKS_PER_SECOND = 10;
const TICKS_PER_LOOK = Math.ceil(tickRate / LOOKS_PER_SECOND);

// ---- Boxes ----

on("open", () => {
  for (const share of BOX_ROWS) {
    for (const across of BOX_PLACES) {
      command("pool.spawn", { pool: "box", along: share * road.length, across });
    }
  }
});

/** @param {Entity} kart */
function drawItem(kart) {
  const behind = ((kart.standing?.position ?? 1) - 1) / Math.max(seats().length - 1, 1);
  const weights = ODDS.map(({ first, last }) => first + (last - first) * behind);
  let roll = Math.random() * weights.reduce((sum, weight) => sum + weight, 0);
  for (let i = 0; i < ODDS.length; i++) {
    roll -= weights[i];
    if (roll < 0) return ODDS[i].item;
  }
  return "boost";
}

on("trigger.entered", ({ entityId }) => {
  const kart = entity(entityId);
  if (kart?.vars.item !== "none") return;
  kart.vars.item = drawItem(kart);
  emit("item.taken", { entityId, item: kart.vars.item });
});

// ---- Items ----

/**
 * The kart that is `places` ahead in the race, or behind if that is negative.
 * @param {Entity} kart
 * @param {number} places
 */
function rival(kart, places) {
  const wanted = (kart.standing?.position ?? 0) - places;
  return seats().find((other) => other.standing?.position === wanted && !other.standing.finished);
}

/**
 * @param {Entity} kart
 * @param {number} length in seconds
 */
function boost(kart, length) {
  const scales = { maxSpeedScale: 1.35, accelerationScale: 2.5 };
  command("car.effect", { entityId: kart.id, name: "boost", seconds: length, ...scales });
}

/** @param {Entity} kart */
function dropOil(kart) {
  const oil = command("pool.spawn", { pool: "oil", along: kart.along - 4.5, across: kart.across });
  if (!oil) return;
  oil.vars.owner = kart.id;
  after(OIL_SECONDS, "oil.dried", { entityId: oil.id });
}

/** @type {Record<string, (kart: Entity) => void>} */
const USES = {
  boost: (kart) => boost(kart, BOOST_SECONDS),
  oil: dropOil,
  shot: (kart) =>
    command("pool.spawn", { pool: "shot", owner: kart.id, target: rival(kart, 1)?.id }),
  shield: (kart) =>
    command("car.effect", { entityId: kart.id, name: "shield", seconds: SHIELD_SECONDS }),
};

on("button.pressed", ({ entityId, button }) => {
  const kart = entity(entityId);
  if (button !== "item" || !kart?.active || kart.vars.item === "none") return;
  const { item } = kart.vars;
  kart.vars.item = "none";
  USES[item]?.(kart);
  emit("item.used", { entityId, item });
});

on("game.emit", ({ name, data }) => {
  if (name === "oil.dried") command("pool.release", { entityId: data.entityId });
});

// ---- Spin-outs ----

/**
 * A shield takes one hit.
 * @param {Entity | null} kart
 * @param {string | undefined} by the id of the kart that caused it
 */
function hit(kart, by) {
  if (!kart?.active || kart.seat === null || kart.effects.includes("mercy")) return;
  const entityId = kart.id;
  if (kart.effects.includes("shield")) {
    command("car.effect", { entityId, name: "shield", seconds: 0 });
    emit("blocked", { entityId, by });
    return;
  }
  const spin = Math.random() < 0.5 ? -13 : 13;
  const loss = Math.min(0.55, MOST_SPEED_LOST / kart.speed);
  command("car.impulse", { entityId, x: -loss * kart.vx, y: 2.5, z: -loss * kart.vz, spin });
  command("car.effect", { entityId, name: "boost", seconds: 0 });
  command("car.effect", { entityId, name: "spin", seconds: SPIN_SECONDS, inputLocked: true });
  command("car.effect", { entityId, name: "mercy", seconds: MERCY_SECONDS });
  kart.vars.drift = 0;
  const attacker = entity(by);
  if (attacker?.vars.hits !== undefined && attacker !== kart) attacker.vars.hits += 1;
  emit("spun", { entityId, by });
}

on("projectile.hit", ({ otherEntityId, ownerEntityId, kind }) => {
  if (kind === "car") hit(entity(otherEntityId), ownerEntityId);
});

on("surfacePatch.entered", ({ entityId, patchEntityId }) => {
  const oil = entity(patchEntityId);
  if (oil?.pool !== "oil") return;
  hit(entity(entityId), oil.vars.owner);
  command("pool.release", { entityId: oil.id });
});

// ---- Drifts and the jump ----

/** @param {Entity} kart */
function isDrifting({ yaw, vx, vz, speed, airborne }) {
  const sideways = vx * Math.cos(yaw) - vz * Math.sin(yaw);
  return !airborne && speed > DRIFT_SPEED && Math.abs(sideways) > DRIFT_SLIP * speed;
}

/** @param {Entity} kart */
function watchDrift(kart) {
  const { drift } = kart.vars;
  if (isDrifting(kart) && kart.input.steer !== 0) {
    kart.vars.drift = drift + 1 / LOOKS_PER_SECOND;
  } else if (drift > 0) {
    kart.vars.drift = 0;
    const reward = DRIFT_REWARDS.find(({ held }) => drift >= held);
    if (reward) boost(kart, reward.boost);
  }
}

on("tick", () => {
  if (tick % TICKS_PER_LOOK === 0) seats().forEach(watchDrift);
});

// A kart that lands a real jump gets a short boost, unless it was thrown.
on("car.landed", ({ entityId, speed }) => {
  const kart = entity(entityId);
  if (kart && speed > 4 && kart.effects.length === 0) boost(kart, 0.5);
});

// ---- Bots ----

/**
 * Whether a rival is there, and within so many metres.
 * @param {Entity} kart
 * @param {Entity | undefined} other
 * @param {number} metres
 */
function within(kart, other, metres) {
  return other !== undefined && Math.abs(road.gap(kart.along, other.along)) < metres;
}

/** @type {Record<string, (kart: Entity) => boolean>} */
const IS_WORTH_USING = {
  boost: (kart) =>
    [0, 25, 50].every((ahead) => Math.abs(road.at(kart.along + ahead).curvature) < 0.012),
  oil: (kart) => within(kart, rival(kart, -1), 30),
  shot: (kart) => within(kart, rival(kart, 1), 90),
  shield: (kart) => within(kart, rival(kart, -1), 90),
};

// A bot thinks about its item twice a second or so, and does not keep one for ever.
bot((kart) => {
  const { item } = kart.vars;
  if (item === "none" || Math.random() > 0.12) return;
  return { buttons: Math.random() < 0.05 || IS_WORTH_USING[item]?.(kart) ? ["item"] : [] };
});
