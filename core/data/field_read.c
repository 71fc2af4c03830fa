#include "core/data/field.h"

#include <stdio.h>

const rules_name field_drawing_props[] = {{.name = "alpha"},
                                          {.name = "ambientColor"},
                                          {.name = "backFaceCulling"},
                                          {.name = "castShadow"},
                                          {.name = "castShadows"},
                                          {.name = "colour"},
                                          {.name = "diameterBottom"},
                                          {.name = "diameterTop"},
                                          {.name = "diffuseColor"},
                                          {.name = "emissive"},
                                          {.name = "emissiveColor"},
                                          {.name = "emissiveIntensity"},
                                          {.name = "flatShading"},
                                          {.name = "material"},
                                          {.name = "metallic"},
                                          {.name = "metalness"},
                                          {.name = "opacity"},
                                          {.name = "pickable"},
                                          {.name = "pivot"},
                                          {.name = "receiveShadow"},
                                          {.name = "receiveShadows"},
                                          {.name = "roughness"},
                                          {.name = "scale"},
                                          {.name = "scaling"},
                                          {.name = "segments"},
                                          {.name = "specular"},
                                          {.name = "specularColor"},
                                          {.name = "subdivisions"},
                                          {.name = "tessellation"},
                                          {.name = "texture"},
                                          {.name = "thickness"},
                                          {.name = "transparent"},
                                          {.name = "vertexColors"},
                                          {.name = "wireframe"},
                                          {0}};

const field *field_find(const field_table *table, const char *name, uint32_t rules) {
    FIELD_EACH (row, table, rules)
        if (row->name[0] == name[0] && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

int field_choice(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

int field_choice_count(const field *row, uint32_t rules) {
    int count = 0;
    while (row->choices[count] && (!row->choices_since || row->choices_since[count] <= rules))
        count++;
    return count;
}

int field_choice_under(const field *row, const char *name, uint32_t rules) {
    int found = field_choice(row->choices, name);
    return found < field_choice_count(row, rules) ? found : -1;
}

void field_preset(const field_table *table, void *record, uint32_t rules) {
    memset(record, 0, table->size);
    FIELD_EACH (row, table, rules) {
        void *member = field_in(row, record);
        if (row->type == FIELD_NUMBER)
            *(double *)member = row->preset;
        else if (row->type <= FIELD_CHOICE)
            *(int64_t *)member = (int64_t)row->preset;
        else if (row->type == FIELD_TEXT && row->preset_text)
            memcpy(member, row->preset_text, strlen(row->preset_text));
        else if (row->type == FIELD_VECTOR)
            *(vec3 *)member = (vec3){row->preset, row->preset, row->preset};
        else if (row->type == FIELD_PAIR)
            *(vec2 *)member = (vec2){row->preset, row->preset};
    }
}

static bool read_number(const reader *at, const field *row, camber_value value, double *number) {
    bool whole = row->type == FIELD_INTEGER;
    double x = camber_number(value);
    if (camber_kind_of(value) != CAMBER_NUMBER)
        return reader_expected(at, whole ? "a whole number" : "a number", value);
    if (!real_finite(x))
        return reader_expected(at, "a finite number", value);
    if (whole && x != floor(x))
        return reader_expected(at, "a whole number", value);
    if (row->above_min && x <= row->min)
        return reader_fail(at, "must be above %.16g, got %.16g", row->min, x);
    if (row->above_min && x < row->min + FIELD_LEAST_EXCESS)
        return reader_fail(at, "must be at least %.16g, got %.16g", row->min + FIELD_LEAST_EXCESS,
                           x);
    if (x < row->min)
        return reader_fail(at, "must be at least %.16g, got %.16g", row->min, x);
    if (x > row->max)
        return reader_fail(at, "must be at most %.16g, got %.16g", row->max, x);
    *number = x + 0.0; /* -0 and 0 are one scene */
    return true;
}

static bool read_choice(const reader *at, const field *row, camber_value value, int64_t *choice) {
    int found = field_choice_under(row, camber_text(value), at->rules);
    if (found >= 0 && camber_kind_of(value) == CAMBER_TEXT) {
        *choice = found;
        return true;
    }
    char wanted[160] = "";
    for (int i = 0, count = field_choice_count(row, at->rules); i < count; i++) {
        size_t used = strlen(wanted);
        snprintf(wanted + used, sizeof wanted - used, "%s\"%s\"",
                 !i              ? ""
                 : i + 1 < count ? ", "
                                 : " or ",
                 row->choices[i]);
    }
    return reader_expected(at, wanted, value);
}

static bool read_text(const reader *at, camber_value value, char *text) {
    if (camber_kind_of(value) != CAMBER_TEXT && camber_kind_of(value) != CAMBER_NULL)
        return reader_expected(at, "text", value);
    size_t size = strlen(camber_text(value));
    if (size > CAMBER_MAX_ID_BYTES)
        return reader_limit(at, "a name may have %d bytes, got %zu", CAMBER_MAX_ID_BYTES, size);
    memset(text, 0, sizeof(field_text));
    memcpy(text, camber_text(value), size + 1);
    return true;
}

/* `names` has a letter for each axis. */
static bool read_axes(const reader *at, const field *row, camber_value value, const char *names,
                      double *axes) {
    size_t count = strlen(names);
    bool listed = camber_kind_of(value) == CAMBER_LIST && camber_count(value) == count;
    for (size_t i = 0; i < count; i++)
        axes[i] = row->preset;
    if (row->yaw && camber_kind_of(value) == CAMBER_NUMBER)
        return read_number(at, row, value, &axes[1]);
    if (!listed && camber_kind_of(value) != CAMBER_MAP)
        return reader_expected(at, count == 3 ? "[x, y, z] or {x, y, z}" : "[x, z] or {x, z}",
                               value);
    CAMBER_EACH (item, value) {
        reader axis = reader_item(at, &item);
        const char *name = listed ? names + item.index : strchr(names, item.key[0]);
        if (!name || (!listed && strlen(item.key) != 1))
            return reader_fail(&axis, "unknown axis; use %s",
                               count == 3 ? "x, y and z" : "x and z");
        if (!read_number(&axis, row, item.value, &axes[name - names]))
            return false;
    }
    return true;
}

static bool read_vector(const reader *at, const field *row, camber_value value, void *member) {
    double axes[3] = {0};
    if (!read_axes(at, row, value, row->type == FIELD_VECTOR ? "xyz" : "xz", axes))
        return false;
    memcpy(member, axes, row->type == FIELD_VECTOR ? sizeof(vec3) : sizeof(vec2));
    return true;
}

static bool read_color(const reader *at, camber_value value, uint8_t *color) {
    camber_kind kind = camber_kind_of(value);
    if (kind == CAMBER_BOOL || kind == CAMBER_BYTES ||
        camber_value_size(value) > sizeof(field_color))
        return reader_expected(at, "[r, g, b] or a short text such as \"#f4f7fb\"", value);
    memset(color, 0, sizeof(field_color));
    memcpy(color, value.at, camber_value_size(value));
    return field_check_any(at, value);
}

bool field_check_any(const reader *at, camber_value value) {
    if (!real_finite(camber_number(value)))
        return reader_expected(at, "a finite number", value);
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (!field_check_any(&inner, item.value))
            return false;
    }
    return true;
}

bool field_nests_within(camber_value value, int depth) {
    if (camber_kind_of(value) >= CAMBER_LIST && depth == 0)
        return false;
    CAMBER_EACH (item, value)
        if (!field_nests_within(item.value, depth - 1))
            return false;
    return true;
}

static bool check_nested(const reader *at, const field *row, camber_value value) {
    _Alignas(8) char record[FIELD_MAX_RECORD];
    if (row->type == FIELD_ANY)
        return field_check_any(at, value);
    if (row->type == FIELD_RECORD)
        return field_load(at, row->table, value, record);
    bool list = row->type == FIELD_LIST;
    if (camber_kind_of(value) != (list ? CAMBER_LIST : CAMBER_MAP))
        return reader_expected(at, list ? "a list" : "a map", value);
    if ((double)camber_count(value) > row->max)
        return reader_limit(at, "may have %.0f entries, got %zu", row->max, camber_count(value));
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (!list && camber_get(value, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (!field_load(&inner, row->table, item.value, record))
            return false;
    }
    return true;
}

static bool read_member(const reader *at, const field *row, camber_value value, void *member) {
    double number = 0;
    switch (row->type) {
    case FIELD_NUMBER:
        return read_number(at, row, value, member);
    case FIELD_INTEGER:
        if (!read_number(at, row, value, &number))
            return false;
        *(int64_t *)member = (int64_t)number;
        return true;
    case FIELD_BOOL:
        *(field_flag *)member = camber_bool(value);
        return camber_kind_of(value) == CAMBER_BOOL || reader_expected(at, "true or false", value);
    case FIELD_CHOICE:
        return read_choice(at, row, value, member);
    case FIELD_TEXT:
        return read_text(at, value, member);
    case FIELD_VECTOR:
    case FIELD_PAIR:
        return read_vector(at, row, value, member);
    case FIELD_COLOR:
        return read_color(at, value, member);
    default:
        *(camber_value *)member = value;
        return at->trusting || check_nested(at, row, value);
    }
}

static bool read_other_key(const reader *at, const field_table *table, const camber_item *item) {
    if (!table->open &&
        !(table->drawn && rules_names_have(field_drawing_props, item->key, at->rules))) {
        text_guess guess = {.wanted = item->key};
        FIELD_EACH (row, table, at->rules)
            text_guess_offer(&guess, row->name);
        if (!reader_unknown(at, "key", &guess))
            return false;
    }
    return field_check_any(at, item->value);
}

static bool read_members(const reader *at, const field_table *table, camber_value given, bool live,
                         void *record) {
    uint64_t seen = 0;
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "a map", given);
    if (table->read)
        return table->read(at, given, live, record);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        const field *row = field_find(table, item.key, at->rules);
        if (!row) {
            if (!read_other_key(&inner, table, &item))
                return false;
            continue;
        }
        uint64_t bit = UINT64_C(1) << (row - table->rows);
        if (seen & bit)
            return reader_fail(&inner, "is given twice");
        seen |= bit;
        if (live && row->fixed)
            return reader_fail(&inner, "is fixed once the world is made; change it in the scene");
        if (!read_member(&inner, row, item.value, field_in(row, record)))
            return false;
    }
    FIELD_EACH (row, table, at->rules)
        if (!live && row->required && !(seen >> (row - table->rows) & 1))
            return reader_fail(at, "needs \"%s\"", row->name);
    return true;
}

bool field_load(const reader *at, const field_table *table, camber_value given, void *record) {
    field_preset(table, record, at->rules);
    return read_members(at, table, given, false, record) &&
           (!table->settle || table->settle(at, given, record));
}

bool field_update(const reader *at, const field_table *table, camber_value given, void *record) {
    return read_members(at, table, given, true, record);
}

void field_unpack(const field_table *table, camber_value given, void *record, uint32_t rules) {
    field_load(&(reader){.rules = rules, .trusting = true}, table, given, record);
}
