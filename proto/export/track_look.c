#include "proto/export/track_look.h"

#include "core/math/elementary.h"
#include "core/math/random.h"
#include "core/track/color.h"

uint32_t track_look_zone_color(const char *name) {
    static const struct {
        const char *name;
        uint32_t rrggbb;
    } usual[] = {{"road", 0x55585e},  {"asphalt", 0x55585e}, {"terrain", 0x5f8a45},
                 {"grass", 0x6b9a4c}, {"ice", 0x9fd3f0},     {"snow", 0xf4f7fb},
                 {"oil", 0x1c1a22},   {"gravel", 0xb3a68c},  {"dirt", 0x8a6242},
                 {"sand", 0xdcc58e}};
    static const uint32_t others[] = {0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x0072b2, 0xf0e442};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcmp(usual[i].name, name) == 0)
            return usual[i].rrggbb;
    return others[mix_finish(mix_bytes(0, name, strlen(name))) % COUNT_OF(others)];
}

/* Every prop is turned on a lathe: a stack of rings, for a height of 1, that starts underground so
 * that it stands well on a slope. */
typedef struct prop_ring {
    double y, radius;
    uint32_t rrggbb; /* of the band up to the next ring */
} prop_ring;

enum { OWN = 0, BARK = 0x5b4332, PAINT = 0xf2f2f2 };
enum { MAX_RINGS = 8, MAX_SIDES = 6 };

typedef struct lathe {
    uint32_t sides, count;
    double roughness; /* the share by which a corner may be drawn in */
    prop_ring rings[MAX_RINGS];
} lathe;

static const lathe lathes[] = {
    [CAMBER_PINE] = {5,
                     8,
                     0.1,
                     {{-0.08, 0.035, BARK},
                      {0.16, 0.025, OWN},
                      {0.14, 0.26, OWN},
                      {0.45, 0.1, OWN},
                      {0.42, 0.19, OWN},
                      {0.7, 0.06, OWN},
                      {0.67, 0.125, OWN},
                      {1, 0, OWN}}},
    [CAMBER_TREE] = {6,
                     6,
                     0.25,
                     {{-0.08, 0.05, BARK},
                      {0.28, 0.035, OWN},
                      {0.36, 0.33, OWN},
                      {0.6, 0.42, OWN},
                      {0.87, 0.28, OWN},
                      {1, 0, OWN}}},
    [CAMBER_ROCK] = {5,
                     4,
                     0.35,
                     {{-0.6, 0.7, OWN}, {0.3, 0.9, OWN}, {0.85, 0.5, OWN}, {1, 0, OWN}}},
    [CAMBER_POST] = {4,
                     4,
                     0,
                     {{-0.1, 0.05, PAINT}, {0.65, 0.05, OWN}, {0.96, 0.05, OWN}, {1, 0, OWN}}},
};

/* A triangle or a quadrilateral, anticlockwise from outside. */
static void track_look_face(const vec3 *corners, uint32_t count, const float color[3], sheet *out) {
    uint32_t first = sheet_vertex_count(out);
    camber_vertex vertex = {.color = {color[0], color[1], color[2]}};
    vec3 area = vec3_cross(vec3_sub(corners[2], corners[0]),
                           vec3_sub(corners[count == 4 ? 3 : 0], corners[1]));
    vec3_store(vec3_unit(area, (vec3){0, 1, 0}), vertex.normal);
    for (uint32_t i = 0; i < count; i++) {
        vec3_store(corners[i], vertex.position);
        sheet_add_vertex(out, &vertex);
        if (i >= 2)
            sheet_add_triangle(out, first, first + i - 1, first + i);
    }
}

static void track_look_prop(const camber_prop *prop, uint64_t stream, sheet *out) {
    const lathe *shape = &lathes[prop->shape];
    vec3 foot = {prop->position[0], prop->position[1], prop->position[2]};
    vec3 corners[MAX_RINGS][MAX_SIDES];
    for (uint32_t side = 0; side < shape->sides; side++) {
        sin_cos angle = real_sin_cos(prop->yaw + REAL_TAU * side / shape->sides);
        for (uint32_t i = 0; i < shape->count; i++) {
            double radius = shape->rings[i].radius * (1 - shape->roughness * random_unit(&stream));
            vec3 offset = {angle.sin * radius, shape->rings[i].y, angle.cos * radius};
            corners[i][side] = vec3_step(foot, offset, prop->height);
        }
    }
    for (uint32_t i = 0; i + 1 < shape->count; i++) {
        float color[3] = {prop->color[0], prop->color[1], prop->color[2]};
        if (shape->rings[i].rrggbb != OWN)
            color_from_srgb(shape->rings[i].rrggbb, color);
        for (uint32_t side = 0; side < shape->sides; side++) {
            uint32_t next = (side + 1) % shape->sides;
            vec3 face[] = {corners[i][side], corners[i][next], corners[i + 1][next],
                           corners[i + 1][side]};
            track_look_face(face, i + 2 == shape->count ? 3 : 4, color, out);
        }
    }
}

void track_look_props(const camber_mesh *mesh, sheet *out) {
    for (size_t i = 0; i < mesh->prop_count; i++)
        track_look_prop(&mesh->props[i], random_stream(0, i), out);
}
