#include "core/track/mesh/scenery.h"

#include "core/scene/scene.h"
#include "core/track/mesh/barrier.h"
#include "core/track/mesh/dressing.h"
#include "core/track/section.h"

enum { MAX_SCATTERS = 32 };

static camber_item scenery_entities(const camber_scene *scene) {
    return camber_items(scene_entities_of(camber_scene_document(scene)));
}

/* Moves on to the next entity with an enabled component called `name`, and returns its props. */
static camber_value scenery_next(camber_item *owner, const char *name) {
    while (camber_next(owner)) {
        camber_value props = camber_get(camber_get(owner->value, "components"), name);
        if (camber_bool(camber_get(props, "enabled")))
            return props;
    }
    return (camber_value){0};
}

camber_value scenery_surface(const camber_scene *scene) {
    camber_item owner = scenery_entities(scene);
    return scenery_next(&owner, "TrackSurface");
}

const camber_track *scenery_track(const camber_scene *scene, camber_error *error) {
    const camber_track *track = camber_scene_about(scene).track;
    if (!track)
        error_set(error, CAMBER_INVALID, "the scene has no Track");
    return track;
}

static camber_mesh *scenery_build_lane(const camber_track *track, camber_error *error) {
    camber_section_point lane[] = {{.from = CAMBER_FROM_LEFT}, {.from = CAMBER_FROM_RIGHT}};
    camber_surface_options options = camber_surface_defaults();
    options.section = lane;
    options.section_count = COUNT_OF(lane);
    return camber_mesh_build(track, &options, error);
}

static camber_mesh *scenery_build_surface(const camber_track *track, camber_value given,
                                          uint32_t rules, camber_error *error) {
    surface_props props;
    terrain_props terrain = {0};
    section shape;
    field_unpack(&track_surface_table, given, &props, rules);
    if (props.terrain.at)
        field_unpack(&track_terrain_table, props.terrain, &terrain, rules);
    if (!section_read(&(reader){.error = error, .rules = rules}, props.section, track, &shape))
        return NULL;
    const char *materials[CAMBER_MAX_ZONES];
    camber_surface_options options = {.spacing = props.spacing,
                                      .tile = props.tile,
                                      .terrain = props.terrain.at != NULL,
                                      .terrain_height = terrain.height,
                                      .terrain_radius = terrain.radius,
                                      .terrain_seed = (uint64_t)terrain.seed,
                                      .section = shape.points,
                                      .section_count = shape.count,
                                      .materials = materials};
    CAMBER_EACH (item, props.materials)
        materials[options.material_count++] = item.key;
    dressing dress;
    dressing_read(&dress, track, &props, rules, &options);
    return camber_mesh_build(track, &options, error);
}

static bool scenery_scatter(const camber_scene *scene, camber_mesh *built, camber_error *error) {
    camber_item owner = scenery_entities(scene);
    size_t count = 0;
    for (camber_value given; (given = scenery_next(&owner, "TrackScatter")).at;) {
        if (++count > MAX_SCATTERS)
            return error_set(error, CAMBER_LIMIT, "%s.TrackScatter: a mesh may have %d of these",
                             owner.key, MAX_SCATTERS);
        scatter_props props;
        field_unpack(&track_scatter_table, given, &props, camber_scene_about(scene).rules);
        camber_scatter_options options = scatter_props_options(&props);
        if (!camber_mesh_scatter(built, camber_scene_about(scene).track, &options, error))
            return error_prefix(error, "%s.TrackScatter", owner.key);
    }
    return barrier_stand_posts(built, scene->course) || error_no_memory(error);
}

camber_mesh *camber_scene_mesh(const camber_scene *scene, camber_error *error) {
    const camber_track *track = scenery_track(scene, error);
    if (!track)
        return NULL;
    camber_item owner = scenery_entities(scene);
    camber_value surface = scenery_next(&owner, "TrackSurface");
    camber_mesh *built =
        surface.at ? scenery_build_surface(track, surface, camber_scene_about(scene).rules, error)
                   : scenery_build_lane(track, error);
    if (!built && surface.at)
        error_prefix(error, "%s.TrackSurface", owner.key);
    if (!built || scenery_scatter(scene, built, error))
        return built;
    camber_mesh_destroy(built);
    return NULL;
}
