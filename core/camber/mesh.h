/* The ground that a track rides, as triangles: TrackSurface and TrackScatter. Include camber.h.
 *
 * Nothing that drives needs a mesh, and nothing builds one until it is asked to.
 *
 *     camber_surface_options options = camber_surface_defaults();
 *     options.terrain = true;
 *     camber_mesh *mesh = camber_mesh_build(track, &options, &error);
 *     for (size_t i = 0; i < mesh->zone_count; i++)
 *         upload(&mesh->zones[i]);
 *     camber_mesh_destroy(mesh);
 *
 * The caller owns a mesh, which keeps no pointer to what it was built from. */
#ifndef CAMBER_MESH_H
#define CAMBER_MESH_H

#include "track.h"

#define CAMBER_MAX_SECTION_POINTS 256
#define CAMBER_MAX_SPANS 1024
#define CAMBER_MAX_MESH_VERTICES 4000000
#define CAMBER_MAX_MESH_PROPS 20000

/* Comparisons of one part of a surface with another, in one call. Only a surface that lies over
 * itself many times comes near it. */
#define CAMBER_MAX_MESH_WORK 300000000

struct camber_scene;

typedef enum camber_anchor {
    CAMBER_FROM_CENTER,
    CAMBER_FROM_LEFT,
    CAMBER_FROM_RIGHT
} camber_anchor;

/* One point of the cross-section, which runs from the left of travel to the right. */
typedef struct camber_section_point {
    double across; /* to the right of `from` */
    double height; /* along the track's up */
    camber_anchor from;
    uint32_t spans; /* strips to the next point; 0 counts as 1 */
    bool wall;      /* the surface to the next point is a wall, and shades flat */
    CAMBER_RESERVED(1);
} camber_section_point;

/* Start from camber_surface_defaults. */
typedef struct camber_surface_options {
    double spacing;        /* between cross-sections, at most */
    double tile;           /* metres for each repeat of a texture */
    double terrain_height; /* of the mountains; 0 for none */
    double terrain_radius; /* 0 for 1,200 m, or more where the track would not fit */
    uint64_t terrain_seed;
    bool terrain;

    const camber_section_point *section; /* NULL for kerbs, run-off and walls */
    size_t section_count;

    /* The zones that draw apart. The first takes all the rest. NULL for "road", and then each of
     * the track's zones. */
    const char *const *materials;
    size_t material_count;

    /* Optional. Metres to raise `point`, which is x, y and z in the world, straight up. */
    double (*lift)(void *context, double across, double along, const double point[3]);
    /* Optional. Changes `color`, which is linear and starts white. */
    void (*paint)(void *context, double across, double along, bool wall, float color[3]);
    void *context;
    CAMBER_RESERVED(8);
} camber_surface_options;

CAMBER_API camber_surface_options camber_surface_defaults(void);

typedef struct camber_vertex {
    float position[3]; /* from the mesh's origin */
    float normal[3];
    float color[3];
    float uv[2];
} camber_vertex;

/* The triangles of one material. In right-handed axes they run anticlockwise from the front. */
typedef struct camber_mesh_zone {
    char name[64];
    camber_vertex *vertices;
    uint32_t *indices; /* three for each triangle */
    size_t vertex_count, triangle_count;
    CAMBER_RESERVED(4);
} camber_mesh_zone;

typedef enum camber_prop_shape {
    CAMBER_PINE,
    CAMBER_TREE,
    CAMBER_ROCK,
    CAMBER_POST
} camber_prop_shape;

typedef struct camber_prop {
    float position[3]; /* of its foot, from the mesh's origin */
    float yaw, height;
    float color[3];
    camber_prop_shape shape;
    CAMBER_RESERVED(1);
} camber_prop;

typedef struct camber_mesh {
    /* (0, 0, 0), unless the track is so far from there that floats would shake. */
    double origin[3];
    /* In the order of the materials, less those that nothing draws in, and then "terrain". */
    camber_mesh_zone *zones;
    size_t zone_count;
    camber_prop *props;
    size_t prop_count;
    CAMBER_RESERVED(8);
} camber_mesh;

/* A mesh that would pass CAMBER_MAX_MESH_VERTICES fails with CAMBER_LIMIT before it is built. */
CAMBER_API camber_mesh *camber_mesh_build(const camber_track *track,
                                          const camber_surface_options *options,
                                          camber_error *error);

/* Builds a scene's TrackSurface, or its bare lane if it has none, and every TrackScatter. After
 * their props come the posts of an open track's two barriers, up to 512, unless the rules are 1. */
CAMBER_API camber_mesh *camber_scene_mesh(const struct camber_scene *scene, camber_error *error);

CAMBER_API void camber_mesh_destroy(camber_mesh *mesh); /* takes NULL */

typedef enum camber_side { CAMBER_BOTH_SIDES, CAMBER_LEFT_SIDE, CAMBER_RIGHT_SIDE } camber_side;

/* Start from camber_scatter_defaults. */
typedef struct camber_scatter_options {
    double min_distance, max_distance; /* past the lane's edge */
    double every;     /* above 0: a row this far apart at `min_distance`, in place of `count` */
    double height;    /* of a prop */
    double variation; /* the share by which heights and shades differ */
    double max_slope; /* rise over run of the steepest ground that takes one */
    uint64_t seed;
    uint32_t count;
    camber_prop_shape shape;
    camber_side side;
    float color[3];
    CAMBER_RESERVED(4);
} camber_scatter_options;

CAMBER_API camber_scatter_options camber_scatter_defaults(camber_prop_shape shape);

/* Adds props that stand on the surface or the land, clear of every lane of `track`. Where there is
 * too little such ground it adds fewer. On failure the mesh is as it was. */
CAMBER_API bool camber_mesh_scatter(camber_mesh *mesh, const camber_track *track,
                                    const camber_scatter_options *options, camber_error *error);

#endif
