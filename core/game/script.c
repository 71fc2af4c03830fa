#include "core/game/script.h"

#include "core/game/api.h"
#include "core/game/check/event_keys.h"
#include "core/game/check/literals.h"
#include "core/game/check/own_names.h"
#include "core/game/entity_object.h"

#include <stdlib.h>

bool game_script_load(camber_scene *scene, const char *source, const reader *at) {
    js_fault fault = {.error = at->error};
    scene->program = js_compile(source, &game_host, &fault);
    if (!scene->program)
        return false;
    bool may_run = !fault.count;
    uint32_t atoms = js_program_atom_count(scene->program);
    scene->script = calloc(1, sizeof *scene->script + atoms + 1);
    if (!scene->script)
        return error_no_memory(at->error);
    for (uint32_t atom = 1; atom <= atoms; atom++)
        scene->script->keys[atom] = entity_object_key(js_program_atom(scene->program, atom));
    return own_names_check(scene, at, &fault) && event_keys_check(scene, &fault) &&
           literals_check(scene, &fault) && may_run &&
           js_run_top_level(scene->program, &(game_context){.scene = scene}, &fault) &&
           !fault.count;
}
