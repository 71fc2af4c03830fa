#include "core/command/target.h"

#include "core/world/roster.h"

entity *target_entity(const camber_world *world, const char *id, camber_error *refusal) {
    entity *e = roster_find(world, id);
    if (!e)
        error_set(refusal, CAMBER_INVALID, "no entity is called \"%s\"", id);
    return e;
}

entity *target_with(const camber_world *world, const char *id, component_id part,
                    camber_error *refusal) {
    entity *e = target_entity(world, id, refusal);
    if (!e || entity_has(e, part))
        return e;
    error_set(refusal, CAMBER_INVALID, "\"%s\" has no %s", id, components[part].name);
    return NULL;
}

bool target_refuse(const entity *e, const char *why, camber_error *refusal) {
    return error_set(refusal, CAMBER_INVALID, "\"%s\" %s", e->identity.id, why);
}
