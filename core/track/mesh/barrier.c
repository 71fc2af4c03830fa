#include "core/track/mesh/barrier.h"

#include "core/track/mesh/sheet.h"
#include "core/track/wall_lines.h"

#include <stdlib.h>

#define POST_GAP_M 0.5

enum { MAX_POSTS = 256 }; /* at one end */

static void barrier_stand_row(camber_mesh *mesh, const camber_track *track, double along,
                              const double ends[2]) {
    camber_scatter_options look = camber_scatter_defaults(CAMBER_POST);
    int gaps = (int)real_clamp((ends[1] - ends[0]) / POST_GAP_M, 1, MAX_POSTS - 1);
    for (int i = 0; i <= gaps; i++) {
        double at[3];
        camber_track_position(
            track, (camber_place){along, real_lerp(ends[0], ends[1], (double)i / gaps)}, at);
        camber_prop *post = &mesh->props[mesh->prop_count++];
        *post = (camber_prop){.height = (float)look.height, .shape = CAMBER_POST};
        vec3_store(
            (vec3){at[0] - mesh->origin[0], at[1] - mesh->origin[1], at[2] - mesh->origin[2]},
            post->position);
        memcpy(post->color, look.color, sizeof post->color);
    }
}

bool barrier_stand_posts(camber_mesh *mesh, const course *of) {
    const camber_track *track = course_track(of);
    const wall_lines *lines = course_wall_lines(of);
    if (!lines || camber_track_closed(track))
        return true;
    camber_prop *props =
        realloc(mesh->props, (mesh->prop_count + (size_t)2 * MAX_POSTS) * sizeof *props);
    if (!props)
        return false;
    mesh->props = props;
    barrier_stand_row(mesh, track, 0, lines->barriers[0]);
    barrier_stand_row(mesh, track, camber_track_length(track), lines->barriers[1]);
    return true;
}
