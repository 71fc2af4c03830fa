/* All that a script can see of its world and do to it, rightly and wrongly. One act in each tick. */
const any = (x) => x; // hides a mistake from the loader
const car = (seat) => seats()[seat];
const shoot = (args) => command("pool.spawn", { pool: "shot", ...args });
const effect = (name, seconds = 5) => command("car.effect", { entityId: "Car", name, seconds });
const nest = (depth) => (depth ? [nest(depth - 1)] : 0);
const BALLAST = "€".repeat(1300);
const LOOP = road.closed;

const ACTS = [
  () => [command("car.impulse", { entityId: "Car", x: 1 }), command("seat.eliminate", { entityId: "Car" }), finish()],
  () => [command("seat.take", { entityId: "Car", class: "Tank" }), command("seat.take", { entityId: "Car#2", class: "Scout" }), command("seat.take", { entityId: "Car#2", class: "Tank" }), command("seat.take", { entityId: "Car#2", class: any("Tonk") })],
  () => command("set", { entityId: "Tank", component: "CarDrive", props: { grip: 0.5 } }),
  () => command("seat.take", { entityId: "Car", class: "Scout" }),
  () => [{ ...car(0) }, Object.keys(car(0).props), { ...car(0).props.CarDrive }, { ...car(0).input }, { ...car(0).vars }, { ...car(0).standing }, LOOP],
  () => [{ ...entity("Wall") }, entity("Shot").pool, car(0).props.Vars.health, car(0).props[any("Pool")], car(0).props.CarDrive[any("none")], car(0).vars[any("none")], "x" in car(0), `${car(0)}`, car(0), car(0).vars, entity(any(null)), undefined],
  () => [tagged("player").length, near(0, 0, 50).length, road.at(10, 1), road.gap(5, 1), road.length > 0, tick, seconds, tickRate, { ...race }],
  () => { const { splits } = entity("Match").vars; splits[1] = 4; entity("Match").vars.splits.reverse(); command("set", { entityId: "Match", component: "Vars", props: { splits: [7, 8, 9] } }); const seen = [...splits]; entity("Match").vars.splits = [1, 2, 3]; effect("seen"); return [seen, splits]; },
  () => { console.log("a", -0, [1, ["b"], []], { k: { l: { m: {} } }, e: {} }, car(0).vars, [car(0)], any, null); console.log("x".repeat(5000)); },
  () => [command("car.impulse", { entityId: "Car", y: 3, spin: 2 }), command("car.impulse", { entityId: "Wall" }), command("car.effect", { entityId: "Wall", name: "a", seconds: 1 })],
  () => [effect("brief"), effect("brief", 0), [..."abcdefgh"].map((name) => effect(name, 0.05)), effect("two words")], () => effect("\t"),
  () => [effect("a".repeat(40), 0.1), effect("b".repeat(40), 0.1)],
  () => [shoot({ x: 0, z: 30, yaw: 0.3 }), shoot({ x: 30, z: 0, yaw: 0 }), shoot({ x: 30, z: 20 }), shoot({ x: 36, z: 30, yaw: 0 }), shoot({ owner: "Car", target: "Car#3" }), shoot({ owner: "Car" }), shoot({ owner: any(5) }), shoot({ target: "Nobody" })],
  () => { const crate = command("pool.spawn", { pool: "crate", x: -40, z: 30 }); const shot = shoot({ x: -20, z: 0, target: crate }); command("set", { entityId: shot.id, component: "Projectile", props: { target: crate.id, owner: "Car" } }); after(9, "orphan", { entityId: crate.id }); },
  () => { const old = entity("crate:1") ?? entity("crate:0"); command("pool.release", { entityId: old }); command("pool.spawn", { pool: "crate" }); return old.x; },
  () => { const crate = entity("crate:1") ?? entity("crate:0"); for (let i = 0; i < 6; i++) after(9, "orphan", { entityId: crate.id, load: "x".repeat(3900) }); command("pool.release", { entityId: crate }); for (;;) after(0.1, "load", "x".repeat(3900)); },
  () => command("entity.add", { entityId: "Extra", data: { a: [1] }, components: { Vars: { list: [true, false] } } }),
  () => command(any("none")), () => command("car.reset", any(1)), () => command("car.reset", any({ entityID: "Car" })), () => command("car.reset", any({})),
  () => command("pool.spawn", any({ pool: "shot", vars: {} })), () => command("game.emit", { name: "big", data: "x".repeat(5000) }), () => command(any(1)),
  () => emit("big", nest(40)), () => emit("big", { ["k".repeat(300)]: 1 }), () => emit("big", { f: any }), () => emit("big", NaN), () => emit("big", [Infinity]),
  () => after(any("soon"), "load"), () => after(-1, "load"), () => after(1, "load", "x".repeat(5000)), () => after(1, "load", any), () => road.at(NaN), () => near(0, 0, Infinity),
  () => any(car(0)).sped, () => any(car(0)).health, () => { any(car(0)).x = 1; }, () => Object.freeze(car(0)), () => any(on)("tick", any),
  () => { car(0).vars.health = "x"; }, () => { car(0).vars.health = NaN; }, () => { car(0).vars.health = undefined; }, () => { car(0).vars.health = Infinity; }, () => { car(0).vars[any("helth")] = 1; },
  () => { car(0).vars.items = ["a"]; }, () => { car(0).vars.items[0] = 1; }, () => car(0).vars.items.push("c"), () => { entity("Match").vars.word = "x".repeat(5000); },
  () => finish(any(1)), () => finish([any({ score: 1 })]), () => finish([any({ entityId: "Car", place: 1 })]), () => finish([[1.5, 1]]), () => finish([{ entityId: "Car", score: any("x") }]), () => finish([any]), () => finish(["x".repeat(70000)]),
  () => [finish(["Nobody"]), finish([0, "Car"]), finish([99])],
  () => any(car(0).standing).none, () => any(car(0).input).none, () => any(car(0)).saet, () => any(car(0)).zzzzzzzzzzzzzzzz, () => after(1, any(any)), () => command("car.reset", any({ zzzzzzzzzzzz: 1 })), () => command("race.wait", any({ a: 1 })),
  () => { const old = command("pool.spawn", { pool: "crate" }); command("pool.release", { entityId: old }); command("pool.spawn", { pool: "crate" }); return { ...old }; },
  () => { const { coins } = command("pool.spawn", { pool: "shot" }).vars; return [coins, any(road).length, car(0).effects.indexOf("seen")]; },
  () => command("set", { entityId: "Car", component: "Vars", props: any({ health: "x" }) }), () => command("set", { entityId: "Car", component: "Vars", props: any({ health: [[]] }) }),
  () => command("set", { entityId: "Car", component: "Vars", props: any({ items: [] }) }),
  () => { for (let i = 0; i < 100; i++) command("game.emit", { name: "heavy", data: BALLAST }); },
  () => { const old = command("pool.spawn", { pool: "shot" }), { marks } = old.vars; command("pool.release", { entityId: old }); for (let i = 0; i < 12; i++) shoot({ x: 99 }); marks[0] = 1; },
  () => [command("seat.leave", { entityId: "Car#2" }), command("seat.take", { entityId: "Car#2" })],
  () => { for (const data of [{ a: BALLAST }, { b: BALLAST }, { c: BALLAST }, { a: null }]) command("set", { entityId: "Wall", component: "MeshPrimitive", props: any({ material: data }) }); },
  () => [1, 2, 3, 4, 5, 6, 8, 9].map((n) => command("entity.add", { entityId: `Sign${n}`, data: BALLAST })?.id),
  () => [command("entity.remove", { entityId: "Sign1" }), command("entity.add", { entityId: "Sign7", data: BALLAST })?.id],
  () => { emit("echo"); },
  () => [command("seat.eliminate", { entityId: "Car#3" }), command("seat.eliminate", { entityId: "Car#3" }), command("seat.eliminate", { entityId: "Wall" }), command("seat.take", { entityId: "Car", class: "Tank" })],
  () => [finish([{ entityId: "Car#2", score: 5 }, [0, -1.5]]), finish()],
  () => finish(),
];

on("open", (event) => emit("opened", event));
on("tick", () => emit("did", ACTS[tick - 1]?.() ?? null));
on("tick", ({ type }) => type);

function hear(event) {
  const { name } = event;
  switch (name) {
    case "echo": emit("echo"); break;
    case "orphan": case "load": break;
  }
  return ["heavy", "big"].includes(event.name) || "did" === event.name;
}
on("game.emit", hear);
on("projectile.hit", (event) => { event = { ...event }; return event.kind; });
on("pool.acquired", (event) => event.pool);
on("game.emit", (event) => ({ load: 1 })[event.name]);
on(any("race.over"), (event) => emit("over", event.reason));

bot((own, axes) => {
  const act = Math.floor(tick / 4);
  if (act === 2) return { buttons: [any("fyre")] };
  if (act === 3) command("car.reset", { entityId: own.id });
  if (act === 4) return any(5);
  if (act === 6) finish();
  while (act === 7);
  if (act === 8) return { buttons: own.input.buttons.indexOf("fire") < 0 && ["fire"] };
  if (act === 5) own.vars.health = 1;
  return { throttle: axes.throttle / 2, buttons: tick % 8 ? [] : ["fire"] };
});
