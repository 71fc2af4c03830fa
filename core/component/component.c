#include "core/component/component.h"

#include "core/track/course.h"

#define STATE(record, table) .state = &(table), .state_offset = offsetof(record, state)

const component components[COMPONENT_COUNT] = {
    [PART_MESH] = {"MeshPrimitive", "Gives an entity its position, yaw and size.",
                   .props = &mesh_table},
    [PART_CAR_DRIVE] = {"CarDrive", "Makes an entity a car, which drives and collides.",
                        &car_drive_table, STATE(car_drive, car_state_table)},
    [PART_DRIVER] = {"Driver", "A built-in driver. On a seat it only says how a bot there drives.",
                     .props = &driver_table},
    [PART_VELOCITY] = {"Velocity", "Moves an entity in a straight line, or along the road.",
                       .props = &velocity_table},
    [PART_ATTACH] = {"Attach", "Makes an entity follow another.", .props = &attach_table},
    [PART_TRACK_MOVER] = {"TrackMover", "Carries an entity along the track.",
                          .props = &track_mover_table},
    [PART_OBSTACLE] = {"Obstacle", "A solid box that cars cannot move.", .props = &obstacle_table},
    [PART_PATCH] = {"SurfacePatch", "Scales the handling of the cars on it.",
                    .props = &patch_table},
    [PART_TRIGGER] = {"Trigger", "A footprint for pickups, checkpoints and boosts.", &trigger_table,
                      STATE(trigger, trigger_state_table)},
    [PART_POOL] = {"Pool",
                   "Makes its entity a blueprint, which is copied into the world on demand.",
                   .props = &pool_table},
    [PART_SPAWNER] = {"RoadSpawner",
                      "Puts traffic on the road ahead, and takes it back once it is left behind.",
                      &spawner_table, STATE(spawner, spawner_state_table)},
    [PART_TREADMILL] = {"RoadTreadmill",
                        "An endless road, made of a ring of slabs for each driver.",
                        &treadmill_table, STATE(treadmill, treadmill_state_table), &ring_table},
    [PART_SCATTER] = {"RoadScatter", "Strews pooled patches and obstacles along the road.",
                      &scatter_table, STATE(scatter, scatter_state_table), &scatter_span_table},
    [PART_RACE] = {"Race", "A countdown, laps and standings for the seats.", &race_table,
                   STATE(race, race_state_table), &racer_table},
    [PART_SINGLE_TRACK] = {"SingleTrack",
                           "Makes a car obey CommonRoad's single-track model. It implies CarDrive.",
                           &single_track_table, STATE(single_track, single_track_state_table),
                           .since = 2},
    [PART_VARS] =
        {"Vars",
         "The entity's own variables. Each key is a number, a boolean, a text or a list of "
         "one of those, and keeps the type and the length that it starts with.",
         .props = &vars_table, .since = 2},
    [PART_PROJECTILE] = {"Projectile",
                         "Makes a pool's instances shots, which fly until they hit something.",
                         &projectile_table, STATE(projectile, projectile_state_table), .since = 2},
    [SCENE_SETTINGS] = {"Rules", "Settings for the whole world.", .props = &scene_settings_table},
    [SCENE_TRACK] = {"Track", "The road, as a curve through points.", .props = &track_table},
    [SCENE_TRACK_SURFACE] = {"TrackSurface", "The track's cross-section, walls, looks and terrain.",
                             .props = &track_surface_table},
    [SCENE_TRACK_SCATTER] = {"TrackScatter", "Stands props beside the track.",
                             .props = &track_scatter_table},
    [SCENE_GAME] = {"Game", "What a game adds to the scene.", .props = &game_table, .since = 2},
};

const rules_name component_drawing_names[] = {{.name = "Animation"},
                                              {.name = "Bloom"},
                                              {.name = "Environment"},
                                              {.name = "Fog"},
                                              {.name = "GamepadInput"},
                                              {.name = "Glow"},
                                              {.name = "Hud"},
                                              {.name = "KeyboardInput"},
                                              {.name = "Label"},
                                              {.name = "Material"},
                                              {.name = "Mesh"},
                                              {.name = "Model"},
                                              {.name = "Particles"},
                                              {.name = "PostProcess"},
                                              {.name = "Shadow"},
                                              {.name = "Sky"},
                                              {.name = "Skybox"},
                                              {.name = "Sound"},
                                              {.name = "Sprite"},
                                              {.name = "Texture"},
                                              {.name = "TouchInput"},
                                              {"Camera", .since = 2},
                                              {"ArcCamera", .since = 2},
                                              {"ArcRotateCamera", .since = 2},
                                              {"CameraFollow", .since = 2},
                                              {"ChaseCamera", .since = 2},
                                              {"FollowCamera", .since = 2},
                                              {"FreeCamera", .since = 2},
                                              {"OrbitCamera", .since = 2},
                                              {"OrthographicCamera", .since = 2},
                                              {"PerspectiveCamera", .since = 2},
                                              {"UniversalCamera", .since = 2},
                                              {"Light", .since = 2},
                                              {"AmbientLight", .since = 2},
                                              {"DirectionalLight", .since = 2},
                                              {"HemisphereLight", .since = 2},
                                              {"HemisphericLight", .since = 2},
                                              {"PointLight", .since = 2},
                                              {"RectAreaLight", .since = 2},
                                              {"SpotLight", .since = 2},
                                              {0}};

const rules_name component_drawing_words[] = {{"Light", .until = 1}, {"Camera", .until = 1}, {0}};

int component_find(const char *name, uint32_t rules) {
    for (int id = 0; id < COMPONENT_COUNT; id++)
        if (IN_RULES(&components[id], rules) && strcmp(components[id].name, name) == 0)
            return id;
    return -1;
}

uint32_t component_parts(uint32_t rules) {
    uint32_t parts = 0;
    for (component_id part = 0; part < PART_COUNT; part++)
        parts |= IN_RULES(&components[part], rules) ? BIT(part) : 0;
    return parts;
}

bool component_only_draws(const char *name, uint32_t rules) {
    for (const rules_name *word = component_drawing_words; word->name; word++)
        if (IN_RULES(word, rules) && strstr(name, word->name))
            return true;
    return rules_names_have(component_drawing_names, name, rules);
}

text_guess component_guess(const char *name, uint32_t rules) {
    text_guess guess = {.wanted = name};
    for (const component *known = components; known < components + COMPONENT_COUNT; known++)
        if (IN_RULES(known, rules))
            text_guess_offer(&guess, known->name);
    for (const rules_name *known = component_drawing_names; known->name; known++)
        if (IN_RULES(known, rules))
            text_guess_offer(&guess, known->name);
    return guess;
}
