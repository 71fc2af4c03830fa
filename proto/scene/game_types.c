#include "proto/scene/game_types.h"

#include "core/scene/scene.h"
#include "proto/scene/typescript.h"
#include "proto/text/json.h"
#include "proto/text/print.h"

#include <stdlib.h>
#include <string.h>

static const char game_types_entity[] =
    "\n"
    "/** Each key is read from the world when it is asked for. Only `vars` can be assigned. */\n"
    "interface Entity extends Readonly<Record<Measure, number>> {\n"
    "  readonly id: string;\n"
    "  /** A pooled id comes back for a new instance, with a higher one. */\n"
    "  readonly generation: number;\n"
    "  readonly tags: string[];\n"
    "  /** Whether it is in the world. */\n"
    "  readonly active: boolean;\n"
    "  readonly seat: number | null;\n"
    "  readonly class: string | null;\n"
    "  readonly pool: PoolName | null;\n"
    "  readonly airborne: boolean;\n"
    "  readonly eliminated: boolean;\n"
    "  readonly effects: string[];\n"
    "  readonly handling: Record<Handling, number> | null;\n"
    "  readonly input: Axes & { buttons: Button[] };\n"
    "  readonly standing: Standing | null;\n"
    "  readonly props: Partial<Components>;\n"
    "  /** A variable that this entity lacks reads as `undefined`. */\n"
    "  readonly vars: Vars;\n"
    "}\n"
    "type Measure = \"x\" | \"y\" | \"z\" | \"yaw\" | \"vx\" | \"vz\" | \"speed\" | \"yawRate\"\n"
    "  | \"along\" | \"across\";\n"
    "type Handling = \"grip\" | \"maxSpeed\" | \"acceleration\" | \"braking\" | \"steerRate\" | "
    "\"drag\";\n"
    "type Axes = Record<\"throttle\" | \"brake\" | \"steer\", number>;\n"
    "type Standing = Record<\"finished\" | \"wrongWay\", boolean>\n"
    "  & Record<\"position\" | \"laps\" | \"distance\", number>\n"
    "  & Record<\"finishSeconds\" | \"lastLapSeconds\" | \"bestLapSeconds\", number>;\n"
    "type Place = Record<\"x\" | \"y\" | \"z\" | \"yaw\" | \"left\" | \"right\" | \"curvature\", "
    "number>;\n"
    "type Seat = Entity | string | number;\n"
    "\n"
    "type Heard<T> = {\n"
    "  [K in keyof T]: K extends \"data\" ? any : K extends \"button\" ? Button : T[K];\n"
    "};\n"
    "/** An entity may stand for its id, and `null` for what is left out. */\n"
    "type Given<T> = {\n"
    "  [K in keyof T]: K extends \"pool\" ? PoolName\n"
    "    : T[K] | (string extends T[K] ? Entity : never)\n"
    "      | (undefined extends T[K] ? null : never);\n"
    "};\n";

static const char game_types_globals[] =
    "\n"
    "/** Handles an event in its step. It stands at the top level. */\n"
    "declare function on<T extends keyof WorldEvents>(\n"
    "  type: T, handler: (event: Heard<WorldEvents[T]>) => void): void;\n"
    "/** In the run's first step, when the cars may go, or at the end of each step. */\n"
    "declare function on(type: \"open\" | \"start\" | \"tick\", handler: () => void): void;\n"
    "/** Gives a built-in bot's buttons, and any axes to put in place of its own. */\n"
    "declare function bot(handler: (car: Entity, axes: Axes) =>\n"
    "  Partial<Axes & { buttons: string[] }> | null | undefined | void): void;\n"
    "declare function entity(id: string | null | undefined): Entity | null;\n"
    "/** The taken seats, eliminated ones too, by number. */\n"
    "declare function seats(): Entity[];\n"
    "declare function tagged(tag: string): Entity[];\n"
    "declare function near(x: number, z: number, radius: number): Entity[];\n"
    "/** Applies a command at once. It gives what it made, or `null` if it was refused. */\n"
    "declare function command<T extends keyof Commands>(\n"
    "  name: T, args?: Given<Commands[T]>): Entity | null | undefined;\n"
    "/** Emits `game.emit`. */\n"
    "declare function emit(name: string, data?: unknown): void;\n"
    "/** The same, later. If `data.entityId` names an entity, the timer goes when that does. */\n"
    "declare function after(seconds: number, name: string, data?: unknown): void;\n"
    "/** Ends the match, with the winner first. */\n"
    "declare function finish(\n"
    "  ranking?: (Seat | { entityId: Seat; score?: number } | [Seat, number])[]): void;\n"
    "declare const road: {\n"
    "  readonly length: number;\n"
    "  readonly closed: boolean;\n"
    "  at(along: number, across?: number): Place;\n"
    "  /** The difference of two `along`s, the short way round. */\n"
    "  gap(from: number, to: number): number;\n"
    "};\n"
    "declare const race: Record<\"seconds\" | \"laps\" | \"distance\", number>\n"
    "  & { phase: \"waiting\" | \"countdown\" | \"running\" | \"over\" } | null;\n"
    "declare const tick: number;\n"
    "declare const seconds: number;\n"
    "declare const tickRate: number;\n"
    "interface Console {\n"
    "  log(...values: unknown[]): void;\n"
    "}\n"
    "declare var console: Console;\n";

static camber_value game_types_part(camber_value member, const char *name) {
    return camber_get(camber_get(member, "components"), name);
}

/* As JSON, so that no name can be taken for code. */
static void game_types_put_text(const char *before, const char *text, camber_buffer *out) {
    camber_buffer packed = {0};
    camber_put_text(&packed, NULL, text);
    print_into(out, "%s", before);
    json_write(camber_value_in(&packed), out);
    out->failed |= packed.failed;
    camber_buffer_free(&packed);
}

static void game_types_put_names(const camber_scene *scene, camber_value entities,
                                 camber_buffer *out) {
    print_into(out, "\ntype Button = never");
    CAMBER_EACH (name, camber_scene_buttons(scene))
        game_types_put_text(" | ", camber_text(name.value), out);
    print_into(out, ";\ntype PoolName = never");
    CAMBER_EACH (member, entities) {
        camber_value props = game_types_part(member.value, "Pool");
        const char *name = camber_text(camber_get(props, "name"));
        if (props.at)
            game_types_put_text(" | ", name[0] ? name : member.key, out);
    }
    print_into(out, ";\n");
}

/* The types of variables, by the bits of a set of them. */
static const char *const variable_types[] = {"number",   "boolean",   "string",
                                             "number[]", "boolean[]", "string[]"};

static unsigned game_types_bit_of(camber_value value) {
    if (camber_kind_of(value) == CAMBER_LIST)
        CAMBER_EACH (first, value)
            return game_types_bit_of(first.value) << 3;
    return camber_kind_of(value) == CAMBER_NUMBER ? 1
           : camber_kind_of(value) == CAMBER_BOOL ? 2
                                                  : 4;
}

typedef struct game_variable {
    const char *name;
    unsigned types;
} game_variable;

static int game_types_compare(const void *a, const void *b) {
    return strcmp(((const game_variable *)a)->name, ((const game_variable *)b)->name);
}

/* Two entities may give one name two types. */
static void game_types_put_variables(camber_value entities, camber_buffer *out) {
    camber_buffer list = {0};
    CAMBER_EACH (member, entities)
        CAMBER_EACH (item, game_types_part(member.value, "Vars"))
            camber_buffer_append(&list, &(game_variable){item.key, game_types_bit_of(item.value)},
                                 sizeof(game_variable));
    game_variable *all = (game_variable *)(void *)list.data;
    size_t count = list.failed ? 0 : list.size / sizeof *all;
    if (count)
        qsort(all, count, sizeof *all, game_types_compare);
    print_into(out, "\n/** The variables of all the scene's entities. */\ninterface Vars {\n");
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && !game_types_compare(&all[i], &all[i + 1])) {
            all[i + 1].types |= all[i].types;
            continue;
        }
        game_types_put_text("  ", all[i].name, out);
        for (unsigned bit = 0, listed = 0; bit < COUNT_OF(variable_types); bit++)
            if (all[i].types >> bit & 1)
                print_into(out, "%s%s", listed++ ? " | " : ": ", variable_types[bit]);
        print_into(out, ";\n");
    }
    print_into(out, "}\n");
    out->failed |= list.failed;
    camber_buffer_free(&list);
}

void game_types_write(const camber_scene *scene, camber_buffer *out) {
    camber_value entities = scene_entities_of(camber_scene_document(scene));
    camber_buffer catalogue = {0};
    camber_catalogue_under(camber_scene_about(scene).rules, &catalogue);
    print_into(out, "// Written by `camber check --types`.\n/// <reference lib=\"es2023\" />\n");
    game_types_put_variables(entities, out);
    game_types_put_names(scene, entities, out);
    print_into(out, "%s%s", game_types_entity, game_types_globals);
    typescript_write_messages(camber_value_in(&catalogue), "", out);
    typescript_write_components(camber_value_in(&catalogue), out);
    out->failed |= catalogue.failed;
    camber_buffer_free(&catalogue);
}
