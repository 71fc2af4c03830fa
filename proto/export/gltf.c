/* The file has two meshes: "track", with a primitive for each zone, and "props". Each primitive has
 * two buffer views of its own, for its interleaved vertices and its indices. */
#include "proto/export/gltf.h"

#include "core/data/numbers.h"
#include "core/track/color.h"
#include "core/track/mesh/scenery.h"
#include "proto/export/track_look.h"
#include "proto/text/json.h"

#define GLB_MAGIC 0x46546c67 /* "glTF" */
#define GLB_JSON 0x4e4f534a
#define GLB_BIN 0x004e4942
#define DEFAULT_ROUGHNESS 0.9

enum { GLB_VERSION = 2, GLB_HEADER_BYTES = 12, GLB_CHUNK_HEADER_BYTES = 8 };
enum { GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126, GL_VERTICES = 34962, GL_INDICES = 34963 };

static const struct {
    const char *name, *type;
    size_t offset;
} attributes[] = {{"POSITION", "VEC3", offsetof(camber_vertex, position)},
                  {"NORMAL", "VEC3", offsetof(camber_vertex, normal)},
                  {"COLOR_0", "VEC3", offsetof(camber_vertex, color)},
                  {"TEXCOORD_0", "VEC2", offsetof(camber_vertex, uv)}};

enum { ACCESSORS_PER_PART = COUNT_OF(attributes) + 1 };

/* Its parts are the mesh's zones, and then the props if there are any. */
typedef struct model {
    const camber_mesh *mesh;
    camber_mesh_zone props;
    size_t parts;
    camber_value materials;
    bool painted;
} model;

static const camber_mesh_zone *gltf_part(const model *of, size_t index) {
    return index < of->mesh->zone_count ? &of->mesh->zones[index] : &of->props;
}

static size_t gltf_view_bytes(const model *of, size_t view) {
    const camber_mesh_zone *part = gltf_part(of, view / 2);
    return view % 2 ? part->triangle_count * 3 * sizeof(uint32_t)
                    : part->vertex_count * sizeof(camber_vertex);
}

static void gltf_put_scene(const model *of, camber_buffer *out) {
    size_t meshes = of->parts > of->mesh->zone_count ? 2 : 1;
    camber_put_number(out, "scene", 0);
    size_t scenes = camber_open_list(out, "scenes"), scene = camber_open_map(out, NULL);
    numbers_put(out, "nodes", (double[]){0, 1}, meshes);
    camber_close(out, scene);
    camber_close(out, scenes);
    size_t nodes = camber_open_list(out, "nodes");
    const double *origin = of->mesh->origin;
    for (size_t i = 0; i < meshes; i++) {
        size_t node = camber_open_map(out, NULL);
        camber_put_text(out, "name", i ? "props" : "track");
        camber_put_number(out, "mesh", (double)i);
        if (origin[0] != 0 || origin[1] != 0 || origin[2] != 0)
            numbers_put(out, "translation", origin, 3);
        camber_close(out, node);
    }
    camber_close(out, nodes);
}

static void gltf_put_mesh(const char *name, size_t first, size_t end, camber_buffer *out) {
    size_t mesh = camber_open_map(out, NULL);
    camber_put_text(out, "name", name);
    size_t primitives = camber_open_list(out, "primitives");
    for (size_t part = first; part < end; part++) {
        size_t primitive = camber_open_map(out, NULL), map = camber_open_map(out, "attributes");
        for (size_t i = 0; i < COUNT_OF(attributes); i++)
            camber_put_number(out, attributes[i].name, (double)(part * ACCESSORS_PER_PART + i));
        camber_close(out, map);
        camber_put_number(out, "indices", (double)((part + 1) * ACCESSORS_PER_PART - 1));
        camber_put_number(out, "material", (double)part);
        camber_close(out, primitive);
    }
    camber_close(out, primitives);
    camber_close(out, mesh);
}

/* A material with no colour of its own leaves paint as it is, and otherwise gets a fitting one. */
static void gltf_put_material(const model *of, size_t index, camber_buffer *out) {
    const char *name = gltf_part(of, index)->name;
    bool props = index == of->mesh->zone_count;
    camber_value given = props ? (camber_value){0} : camber_get(of->materials, name);
    camber_value roughness = camber_get(given, "roughness");
    float color[3] = {1, 1, 1};
    if (!color_read(camber_get(given, "color"), color) && !props && !(of->painted && index == 0))
        color_from_srgb(track_look_zone_color(name), color);
    size_t material = camber_open_map(out, NULL);
    camber_put_text(out, "name", name);
    camber_put_bool(out, "doubleSided", !props); /* a wall is a single face */
    size_t shading = camber_open_map(out, "pbrMetallicRoughness");
    numbers_put(out, "baseColorFactor", (double[]){color[0], color[1], color[2], 1}, 4);
    camber_put_number(out, "metallicFactor", camber_number(camber_get(given, "metalness")));
    camber_put_number(out, "roughnessFactor",
                      roughness.at ? camber_number(roughness) : DEFAULT_ROUGHNESS);
    camber_close(out, shading);
    camber_close(out, material);
}

static void gltf_put_bounds(const camber_mesh_zone *part, camber_buffer *out) {
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, high[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (size_t i = 0; i < part->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = real_min(low[axis], part->vertices[i].position[axis]);
            high[axis] = real_max(high[axis], part->vertices[i].position[axis]);
        }
    }
    numbers_put(out, "min", low, 3);
    numbers_put(out, "max", high, 3);
}

static void gltf_put_accessors(const model *of, size_t index, camber_buffer *out) {
    const camber_mesh_zone *part = gltf_part(of, index);
    for (size_t i = 0; i < ACCESSORS_PER_PART; i++) {
        bool indices = i == COUNT_OF(attributes);
        size_t accessor = camber_open_map(out, NULL);
        camber_put_number(out, "bufferView", (double)(2 * index + indices));
        camber_put_number(out, "byteOffset", indices ? 0 : (double)attributes[i].offset);
        camber_put_number(out, "componentType", indices ? GL_UNSIGNED_INT : GL_FLOAT);
        camber_put_number(out, "count",
                          (double)(indices ? 3 * part->triangle_count : part->vertex_count));
        camber_put_text(out, "type", indices ? "SCALAR" : attributes[i].type);
        if (i == 0)
            gltf_put_bounds(part, out);
        camber_close(out, accessor);
    }
}

/* Returns the size of the binary chunk. */
static size_t gltf_put_buffers(const model *of, camber_buffer *out) {
    size_t offset = 0, views = camber_open_list(out, "bufferViews");
    for (size_t i = 0; i < 2 * of->parts; i++) {
        size_t view = camber_open_map(out, NULL);
        camber_put_number(out, "buffer", 0);
        camber_put_number(out, "byteOffset", (double)offset);
        camber_put_number(out, "byteLength", (double)gltf_view_bytes(of, i));
        camber_put_number(out, "target", i % 2 ? GL_INDICES : GL_VERTICES);
        if (i % 2 == 0)
            camber_put_number(out, "byteStride", sizeof(camber_vertex));
        camber_close(out, view);
        offset += gltf_view_bytes(of, i);
    }
    camber_close(out, views);
    size_t buffers = camber_open_list(out, "buffers"), buffer = camber_open_map(out, NULL);
    camber_put_number(out, "byteLength", (double)offset);
    camber_close(out, buffer);
    camber_close(out, buffers);
    return offset;
}

static size_t gltf_put_document(const model *of, camber_buffer *out) {
    size_t document = camber_open_map(out, NULL), mark = camber_open_map(out, "asset");
    camber_put_text(out, "version", "2.0");
    camber_put_text(out, "generator", "Camber " CAMBER_VERSION);
    camber_close(out, mark);
    gltf_put_scene(of, out);
    mark = camber_open_list(out, "meshes");
    gltf_put_mesh("track", 0, of->mesh->zone_count, out);
    if (of->parts > of->mesh->zone_count)
        gltf_put_mesh("props", of->mesh->zone_count, of->parts, out);
    camber_close(out, mark);
    mark = camber_open_list(out, "materials");
    for (size_t i = 0; i < of->parts; i++)
        gltf_put_material(of, i, out);
    camber_close(out, mark);
    mark = camber_open_list(out, "accessors");
    for (size_t i = 0; i < of->parts; i++)
        gltf_put_accessors(of, i, out);
    camber_close(out, mark);
    size_t binary_bytes = gltf_put_buffers(of, out);
    camber_close(out, document);
    return binary_bytes;
}

/* Floats and indices alike are little-endian words. */
static void gltf_append_words(camber_buffer *out, const void *words, size_t bytes) {
    uint8_t *to = camber_buffer_extend(out, bytes);
    for (size_t at = 0; to && at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)words + at, sizeof word);
        bytes_store(to + at, word, sizeof word);
    }
}

static void gltf_append_file(const model *of, const camber_buffer *json, size_t binary_bytes,
                             camber_buffer *out) {
    size_t total = GLB_HEADER_BYTES + 2 * GLB_CHUNK_HEADER_BYTES + json->size + binary_bytes;
    uint32_t header[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)total, (uint32_t)json->size, GLB_JSON};
    uint32_t binary_header[] = {(uint32_t)binary_bytes, GLB_BIN};
    gltf_append_words(out, header, sizeof header);
    camber_buffer_append(out, json->data, json->size);
    gltf_append_words(out, binary_header, sizeof binary_header);
    for (size_t i = 0; i < of->parts; i++) {
        gltf_append_words(out, gltf_part(of, i)->vertices, gltf_view_bytes(of, 2 * i));
        gltf_append_words(out, gltf_part(of, i)->indices, gltf_view_bytes(of, 2 * i + 1));
    }
}

bool gltf_write_mesh(const camber_scene *scene, const camber_mesh *mesh, camber_buffer *out,
                     camber_error *error) {
    camber_value surface = scenery_surface(scene);
    sheet props = {0};
    track_look_props(mesh, &props);
    model whole = {mesh, sheet_zone(&props, "props"), mesh->zone_count + (mesh->prop_count > 0),
                   camber_get(surface, "materials"), camber_get(surface, "paint").at != NULL};
    camber_buffer document = {0}, json = {0};
    size_t binary_bytes = gltf_put_document(&whole, &document);
    json_write(camber_value_in(&document), &json);
    camber_buffer_append(&json, "   ", -json.size % 4);
    bool described = !sheet_failed(&props) && !document.failed && !json.failed;
    if (described)
        gltf_append_file(&whole, &json, binary_bytes, out);
    camber_buffer_free(&document);
    camber_buffer_free(&json);
    sheet_free(&props);
    return (described && !out->failed) || error_no_memory(error);
}

bool gltf_write(const camber_scene *scene, camber_buffer *out, camber_error *error) {
    camber_mesh *mesh = camber_scene_mesh(scene, error);
    bool written = mesh && gltf_write_mesh(scene, mesh, out, error);
    camber_mesh_destroy(mesh);
    return written;
}
