#include "proto/circuit/geojson.h"

#include "core/data/reader.h"

/* `member` is inside so many `lists`, and is a geometry again, or else positions of a `kind`. */
typedef struct geojson_type {
    const char *name, *member;
    int lists;
    bool nests;
    survey_kind kind;
} geojson_type;

static const geojson_type types[] = {
    {"FeatureCollection", "features", 1, .nests = true},
    {"Feature", "geometry", 0, .nests = true},
    {"GeometryCollection", "geometries", 1, .nests = true},
    {"Point", "coordinates", 0, .kind = SURVEY_MARKS},
    {"MultiPoint", "coordinates", 1, .kind = SURVEY_MARKS},
    {"LineString", "coordinates", 1, .kind = SURVEY_WAY},
    {"MultiLineString", "coordinates", 2, .kind = SURVEY_WAY},
    {"Polygon", "coordinates", 2, .kind = SURVEY_OUTLINE},
    {"MultiPolygon", "coordinates", 3, .kind = SURVEY_OUTLINE},
};

static const geojson_type *geojson_type_of(camber_value object) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(camber_text(camber_get(object, "type")), types[i].name) == 0)
            return &types[i];
    return NULL;
}

bool geojson_is(camber_value document) {
    return geojson_type_of(document) ||
           strcmp(camber_text(camber_get(document, "type")), "Topology") == 0;
}

static bool geojson_fail(const reader *at, const camber_error *cause) {
    reader_fail(at, "%s", cause->message);
    if (at->error)
        at->error->status = cause->status;
    return false;
}

static bool geojson_read_position(const reader *at, camber_value position, centreline *to) {
    double numbers[3] = {NAN, NAN, NAN};
    CAMBER_EACH (item, position)
        if (!item.key && item.index < 3 && camber_kind_of(item.value) == CAMBER_NUMBER)
            numbers[item.index] = camber_number(item.value);
    if (isnan(numbers[0]) || isnan(numbers[1]))
        return reader_expected(at, "[longitude, latitude], as numbers", position);
    camber_error cause;
    centreline_point point = {.x = numbers[0], .y = numbers[1], .height = numbers[2]};
    return survey_add(to, point, &cause) || geojson_fail(at, &cause);
}

static bool geojson_read_positions(const reader *at, camber_value value, int lists,
                                   survey_kind kind, survey *into) {
    if (lists == 0)
        return geojson_read_position(at, value,
                                     kind == SURVEY_MARKS ? &into->marks : &into->points);
    if (camber_kind_of(value) != CAMBER_LIST)
        return reader_expected(at, "a list", value);
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (!geojson_read_positions(&inner, item.value, lists - 1, kind, into))
            return false;
    }
    camber_error cause;
    return lists > 1 || survey_end_line(into, kind, &cause) || geojson_fail(at, &cause);
}

/* By its name, or by a tag such as OpenStreetMap's raceway=pit_lane. */
static bool geojson_is_pit_lane(camber_value feature) {
    static const char *const keys[] = {"name", "Name",    "NAME", "title", "id",
                                       "type", "raceway", "kind", "role",  "service"};
    camber_value properties = camber_get(feature, "properties");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (survey_names_pit_lane(camber_text(camber_get(properties, keys[i]))))
            return true;
    return false;
}

static bool geojson_read_object(const reader *at, camber_value object, bool pit_lane,
                                survey *into) {
    if (camber_kind_of(object) == CAMBER_NULL)
        return true; /* a feature with no place */
    const geojson_type *type = geojson_type_of(object);
    if (!type)
        return reader_fail(at, "has no \"type\" of GeoJSON's; " CIRCUIT_KINDS);
    reader inner = reader_key(at, type->member);
    camber_value member = camber_get(object, type->member);
    pit_lane = pit_lane || geojson_is_pit_lane(object);
    if (!type->nests) {
        survey_kind kind = pit_lane && type->kind != SURVEY_MARKS ? SURVEY_PIT_LANE : type->kind;
        return geojson_read_positions(&inner, member, type->lists, kind, into);
    }
    if (type->lists == 0)
        return geojson_read_object(&inner, member, pit_lane, into);
    CAMBER_EACH (item, member) {
        reader each = reader_item(&inner, &item);
        if (!geojson_read_object(&each, item.value, pit_lane, into))
            return false;
    }
    return true;
}

bool geojson_read(camber_value document, survey *into, camber_error *error) {
    return geojson_read_object(&(reader){.error = error}, document, false, into);
}
