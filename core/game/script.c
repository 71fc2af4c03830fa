#include "core/game/script.h"

#include "core/game/api.h"
#include "core/game/entity_object.h"
#include "core/game/literals.h"

#include <stdlib.h>

bool game_script_load(camber_scene *scene, const char *source, camber_error *error) {
    scene->program = js_compile(source, &game_host, error);
    if (!scene->program)
        return false;
    uint32_t atoms = js_program_atom_count(scene->program);
    scene->script = calloc(1, sizeof *scene->script + atoms + 1);
    if (!scene->script)
        return error_no_memory(error);
    for (uint32_t atom = 1; atom <= atoms; atom++)
        scene->script->keys[atom] = entity_object_key(js_program_atom(scene->program, atom));
    return js_run_top_level(scene->program, &(game_context){.scene = scene}, error) &&
           literals_check(scene, error);
}
