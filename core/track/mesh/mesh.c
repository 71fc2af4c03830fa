/* Checks the options, sweeps the surface, deals its strips out to materials, and adds the land. */
#include "core/track/curve.h"
#include "core/track/mesh/land.h"
#include "core/track/mesh/trim.h"
#include "core/track/surface_props.h"
#include "core/track/track_props.h"

#include <stdlib.h>

#define LAND_NAME "terrain"
#define FAR_START_M 20000.0 /* from here on, a float is coarser than 2 mm */

enum { MAX_MATERIALS = CAMBER_MAX_ZONES + 1 };

typedef struct palette {
    const char *names[MAX_MATERIALS];
    size_t count;
    uint16_t of_zone[CURVE_NO_ZONE + 1];
} palette;

camber_surface_options camber_surface_defaults(void) {
    surface_props surface;
    terrain_props terrain;
    field_preset(&track_surface_table, &surface, CAMBER_RULES);
    field_preset(&track_terrain_table, &terrain, CAMBER_RULES);
    return (camber_surface_options){
        .spacing = surface.spacing, .tile = surface.tile, .terrain_height = terrain.height};
}

static bool mesh_check_options(const reader *at, const camber_surface_options *options) {
    reader terrain_at = reader_key(at, "terrain"), materials_at = reader_key(at, "materials");
    surface_props surface = {.spacing = options->spacing, .tile = options->tile};
    terrain_props terrain = {.height = options->terrain_height,
                             .radius = options->terrain_radius == 0 ? 1 : options->terrain_radius};
    if (options->material_count > CAMBER_MAX_ZONES)
        return reader_limit(&materials_at, "may have %d entries, got %zu", CAMBER_MAX_ZONES,
                            options->material_count);
    for (size_t i = 0; i < options->material_count; i++)
        if (!track_check_name(&materials_at, options->materials[i]))
            return false;
    return track_check_record(at, &track_surface_table, &surface) &&
           track_check_record(&terrain_at, &track_terrain_table, &terrain);
}

static bool mesh_check_size(const reader *at, const surface_sweep *job, double vertices) {
    return vertices <= CAMBER_MAX_MESH_VERTICES ||
           reader_limit(
               at,
               "a mesh may have %d vertices, and this one needs %.10g for %.0f m of track; "
               "raise \"spacing\" from %g m, or use fewer spans",
               CAMBER_MAX_MESH_VERTICES, vertices, job->track->length, job->options->spacing);
}

static uint16_t palette_find(const palette *materials, const char *name) {
    for (size_t i = 0; i < materials->count; i++)
        if (strcmp(materials->names[i], name) == 0)
            return (uint16_t)i;
    return 0;
}

static void palette_add(palette *materials, const char *name) {
    if (strcmp(name, LAND_NAME) != 0)
        materials->names[materials->count++] = name;
}

static void palette_fill(palette *materials, const camber_track *track,
                         const camber_surface_options *options) {
    for (size_t i = 0; i < options->material_count; i++)
        palette_add(materials, options->materials[i]);
    if (!materials->count) {
        palette_add(materials, "road");
        for (uint32_t i = 0; i < track->zone_count; i++)
            palette_add(materials, track->zones[i]);
    }
    for (uint32_t i = 0; i < track->zone_count; i++)
        materials->of_zone[i] = palette_find(materials, track->zones[i]);
}

/* That of the zone that weighs more than half in the middle of the strip, or else the first. */
static uint16_t mesh_strip_material(const surface_sweep *job, const palette *materials,
                                    uint32_t row) {
    double share;
    const curve_knot *knot = curve_knot_at(job->track, sweep_along(job, row + 0.5), &share);
    if (share == 0.5 && knot[0].zone != knot[1].zone)
        return 0;
    return materials->of_zone[knot[share > 0.5].zone];
}

/* Where a vertex of the sweep was last copied to. */
typedef struct vertex_copy {
    const sheet *in;
    uint32_t index;
} vertex_copy;

/* Each material gets just the vertices that it uses, so a row between two is in both. */
static bool mesh_deal(const surface_sweep *job, const palette *materials, sheet *sheets) {
    camber_mesh_zone all = sheet_zone(&job->surface, "");
    vertex_copy *copies = calloc(all.vertex_count, sizeof *copies);
    if (!copies)
        return false;
    for (const uint32_t *at = all.indices; at < all.indices + 3 * all.triangle_count; at += 3) {
        sheet *to = &sheets[mesh_strip_material(job, materials, at[0] / job->columns)];
        for (int k = 0; k < 3; k++) {
            if (copies[at[k]].in == to)
                continue;
            copies[at[k]] = (vertex_copy){to, sheet_vertex_count(to)};
            sheet_add_vertex(to, &all.vertices[at[k]]);
        }
        sheet_add_triangle(to, copies[at[0]].index, copies[at[1]].index, copies[at[2]].index);
    }
    free(copies);
    return true;
}

/* `sheets` has one for each material, and then one for the land. */
static bool mesh_fill_sheets(const reader *at, surface_sweep *job, const palette *materials,
                             sheet *sheets) {
    if (!sweep_build(job) || !mesh_deal(job, materials, sheets))
        return error_no_memory(at->error);
    if (!job->surface.indices.size)
        return reader_fail(at, "the surface is too small to have any triangles");
    uint32_t vertices = 0;
    for (size_t i = 0; i < materials->count; i++) {
        if (sheet_failed(&sheets[i]))
            return error_no_memory(at->error);
        vertices += sheet_vertex_count(&sheets[i]);
    }
    sheet *land = &sheets[materials->count];
    if (job->options->terrain && vertices <= CAMBER_MAX_MESH_VERTICES &&
        !land_build(job, CAMBER_MAX_MESH_VERTICES - vertices, land))
        return error_no_memory(at->error);
    return trim_check_fuel(*job->fuel, at->error) &&
           mesh_check_size(at, job, vertices + sheet_vertex_count(land));
}

static bool mesh_fill(const reader *at, surface_sweep *job, camber_mesh *mesh) {
    palette materials = {0};
    palette_fill(&materials, job->track, job->options);
    sheet *sheets = calloc(materials.count + 1, sizeof *sheets);
    mesh->zones = calloc(materials.count + 1, sizeof *mesh->zones);
    bool filled = sheets && mesh->zones ? mesh_fill_sheets(at, job, &materials, sheets)
                                        : error_no_memory(at->error);
    for (size_t i = 0; sheets && mesh->zones && i <= materials.count; i++) {
        if (filled && sheets[i].indices.size)
            mesh->zones[mesh->zone_count++] =
                sheet_zone(&sheets[i], i < materials.count ? materials.names[i] : LAND_NAME);
        else
            sheet_free(&sheets[i]);
    }
    free(sheets);
    sweep_free(job);
    return filled;
}

camber_mesh *camber_mesh_build(const camber_track *track, const camber_surface_options *options,
                               camber_error *error) {
    reader root = {.error = error}, section_at = reader_key(&root, "section");
    section shape;
    uint64_t fuel = CAMBER_MAX_MESH_WORK;
    surface_sweep job = {.track = track, .options = options, .shape = &shape, .fuel = &fuel};
    if (!mesh_check_options(&root, options) ||
        !section_copy(&section_at, options->section, options->section_count, track, &shape) ||
        !mesh_check_size(&root, &job,
                         sweep_size(&job) + (options->terrain ? LAND_VERTEX_ALLOWANCE : 0)))
        return NULL;
    vec3 start = track->samples[0].position;
    if (vec3_length(start) > FAR_START_M)
        job.origin = (vec3){floor(start.x), floor(start.y), floor(start.z)};
    camber_mesh *mesh = malloc(sizeof *mesh);
    if (!mesh) {
        error_no_memory(error);
        return NULL;
    }
    *mesh = (camber_mesh){.origin = {job.origin.x, job.origin.y, job.origin.z}};
    if (mesh_fill(&root, &job, mesh))
        return mesh;
    camber_mesh_destroy(mesh);
    return NULL;
}

void camber_mesh_destroy(camber_mesh *mesh) {
    if (!mesh)
        return;
    for (size_t i = 0; i < mesh->zone_count; i++) {
        free(mesh->zones[i].vertices);
        free(mesh->zones[i].indices);
    }
    free(mesh->zones);
    free(mesh->props);
    free(mesh);
}
