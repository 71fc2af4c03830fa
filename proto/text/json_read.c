/* jansson does the parsing. Around it, a walk over the tokens blanks what it would refuse, bounds
 * what it is given, and turns the offset of its error into a line, a column and a path. */
#include "proto/text/json.h"

#include "core/data/error.h"
#include "proto/text/encoding.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

/* Blanks the later bytes of a character. It is white space that takes no column, and decoded text
 * has none of its own. */
#define NO_WIDTH '\r'

enum { PATH_BYTES = 240 };

typedef struct source {
    const char *text;
    size_t size;
    size_t first_line;
} source;

/* The lists and maps that are open at some token. */
typedef struct walk {
    size_t token; /* its offset */
    size_t items;
    size_t depth;
    struct {
        bool map;
        size_t index;
        const char *key; /* as written, within its quotes */
        int key_size;
    } levels[CAMBER_MAX_DEPTH];
} walk;

static bool json_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == NO_WIDTH;
}

static bool json_ends_word(char c) {
    return json_is_space(c) || strchr("{}[],:\"/#", c);
}

static size_t json_token_end(const source *from, size_t start) {
    const char *text = from->text;
    size_t at = start + 1;
    if (text[start] == '"') {
        for (; at < from->size && text[at] != '"' && text[at] != '\n'; at++)
            at += text[at] == '\\' && at + 1 < from->size;
        return at + (at < from->size && text[at] == '"');
    }
    if (!json_ends_word(text[start]))
        while (at < from->size && !json_ends_word(text[at]))
            at++;
    return at;
}

/* Puts the place of `offset` before an error that is set. */
static bool json_locate(const source *from, size_t offset, camber_error *error) {
    size_t line = from->first_line, column = 1;
    for (size_t at = 0; at < offset; at++) {
        char c = from->text[at];
        line += c == '\n';
        column = c == '\n' ? 1 : column + (c != NO_WIDTH && (c & 0xc0) != 0x80);
    }
    return error_prefix(error, "line %zu, column %zu", line, column);
}

/* The length of the comment at `at`: 0 if there is none, and SIZE_MAX if it never ends. */
static size_t json_comment_size(const char *at) {
    if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
        return strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return 0;
    for (size_t size = 2; at[size]; size++)
        if (at[size] == '*' && at[size + 1] == '/')
            return size + 2;
    return SIZE_MAX;
}

bool json_blank_extras(char *text, size_t size, camber_error *error) {
    const source from = {text, size, 1};
    char *comma = NULL, previous = ',';
    for (size_t at = 0; at < size;) {
        size_t comment = json_comment_size(text + at);
        if (comment == SIZE_MAX) {
            error_set(error, CAMBER_INVALID, "this comment is never closed with */");
            return json_locate(&from, at, error);
        }
        if (comment) {
            for (; comment--; at++)
                if (text[at] != '\n')
                    text[at] = (text[at] & 0xc0) == 0x80 ? NO_WIDTH : ' ';
        } else if (json_is_space(text[at])) {
            at++;
        } else {
            if (comma && (text[at] == ']' || text[at] == '}'))
                *comma = ' ';
            comma = text[at] == ',' && !strchr("{[,:", previous) ? text + at : NULL;
            previous = text[at];
            at = json_token_end(&from, at);
        }
    }
    return true;
}

/* Walks the tokens that start before `stop`, and fails at the first that passes a limit. */
static bool json_walk(const source *from, size_t stop, walk *place, camber_error *error) {
    char previous = 0;
    for (size_t at = 0, end; at < stop; at = end) {
        char c = from->text[at];
        end = at + 1;
        if (json_is_space(c))
            continue;
        end = json_token_end(from, at);
        place->token = at;
        size_t top = place->depth - 1;
        if (c == '{' || c == '[') {
            if (place->depth == CAMBER_MAX_DEPTH)
                return error_set(error, CAMBER_LIMIT, "lists and maps may nest %d deep",
                                 CAMBER_MAX_DEPTH);
            place->levels[place->depth].map = c == '{';
            place->levels[place->depth++].index = 0;
        } else if (place->depth && (c == '}' || c == ']')) {
            place->depth--;
        } else if (place->depth && c == ',') {
            place->levels[top].index++;
        } else if (place->depth && c == '"' && previous != ':') {
            place->levels[top].key = from->text + at + 1;
            place->levels[top].key_size = end - at > 2 ? (int)(end - at - 2) : 0;
        }
        place->items += c == ',' || c == '[' || c == '{';
        if (place->items > JSON_MAX_ITEMS)
            return error_set(error, CAMBER_LIMIT, "a document may hold %d values", JSON_MAX_ITEMS);
        previous = c;
    }
    return true;
}

static void json_path(const walk *place, char path[PATH_BYTES]) {
    path[0] = '\0';
    for (size_t i = 0; i < place->depth; i++) {
        size_t used = strlen(path);
        if (place->levels[i].map)
            snprintf(path + used, PATH_BYTES - used, "%s%.*s", i ? "." : "",
                     place->levels[i].key_size, place->levels[i].key);
        else
            snprintf(path + used, PATH_BYTES - used, "[%zu]", place->levels[i].index);
    }
}

/* Advice for a token that JSON does not have, but that people write. */
static const char *json_advice(const char *token) {
    static const char *const advice[][2] = {{"'", "; text takes straight double quotes"},
                                            {"\xe2\x80\x9c", "; text takes straight double quotes"},
                                            {"\xc2\xa0", "; this is a no-break space"},
                                            {"NaN", "; numbers must be finite"},
                                            {"Infinity", "; numbers must be finite"},
                                            {"-Infinity", "; numbers must be finite"},
                                            {"```", "; leave out the Markdown fence"},
                                            {"True", "; write true"},
                                            {"False", "; write false"},
                                            {"None", "; write null"},
                                            {".", "; a number starts with a digit"}};
    for (size_t i = 0; i < sizeof advice / sizeof *advice; i++)
        if (strncmp(token, advice[i][0], strlen(advice[i][0])) == 0)
            return advice[i][1];
    return "";
}

static bool json_explain(const source *from, const json_error_t *fault, camber_error *error) {
    if (!fault->text[0] || json_error_code(fault) == json_error_out_of_memory)
        return error_no_memory(error);
    walk place = {0};
    char path[PATH_BYTES];
    /* jansson's position is the end of the token at fault, or of its last good character. */
    size_t position = (size_t)fault->position;
    json_walk(from, position, &place, NULL);
    size_t offset = place.token;
    switch (json_error_code(fault)) {
    case json_error_duplicate_key:
        json_path(&place, path);
        error_set(error, CAMBER_INVALID, "%s: duplicate key; give it once", path);
        break;
    case json_error_null_character:
    case json_error_null_byte_in_key:
        error_set(error, CAMBER_INVALID, "text may not hold \\u0000");
        break;
    case json_error_invalid_utf8:
        offset = position;
        error_set(error, CAMBER_INVALID, "this is not UTF-8; save the file as UTF-8");
        break;
    case json_error_premature_end_of_input:
        if (!from->size || json_is_space(from->text[offset]))
            return error_set(error, CAMBER_INVALID, "is empty; it should hold JSON");
        offset = json_token_end(from, offset);
        error_set(error, CAMBER_INVALID, "the JSON is cut short: %s", fault->text);
        break;
    default:
        error_set(error, CAMBER_INVALID, "%s%s", fault->text, json_advice(from->text + offset));
    }
    return json_locate(from, offset, error);
}

static void json_convert(json_t *node, const char *key, camber_buffer *out) {
    const char *name;
    size_t mark;
    json_t *item;
    switch (json_typeof(node)) {
    case JSON_OBJECT:
        mark = camber_open_map(out, key);
        json_object_foreach (node, name, item)
            json_convert(item, name, out);
        camber_close(out, mark);
        break;
    case JSON_ARRAY:
        mark = camber_open_list(out, key);
        for (size_t i = 0; i < json_array_size(node); i++)
            json_convert(json_array_get(node, i), NULL, out);
        camber_close(out, mark);
        break;
    case JSON_STRING:
        camber_put_text(out, key, json_string_value(node));
        break;
    case JSON_INTEGER:
    case JSON_REAL:
        camber_put_number(out, key, json_number_value(node));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        camber_put_bool(out, key, json_is_true(node));
        break;
    case JSON_NULL:
        camber_put_null(out, key);
    }
}

static bool json_check_size(size_t size, camber_error *error) {
    return size <= JSON_MAX_BYTES ||
           error_set(error, CAMBER_LIMIT, "JSON may have %d bytes, got %zu", JSON_MAX_BYTES, size);
}

bool json_read_strict(const char *text, size_t size, size_t line, camber_buffer *out,
                      camber_error *error) {
    const source from = {text, size, line};
    walk place = {0};
    if (!json_check_size(size, error))
        return false;
    if (!json_walk(&from, size, &place, error))
        return json_locate(&from, place.token, error);

    json_error_t fault;
    json_t *root = json_loadb(
        text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &fault);
    if (!root)
        return json_explain(&from, &fault, error);
    size_t start = out->size;
    json_convert(root, NULL, out);
    json_decref(root);
    if (!out->failed)
        return true;
    out->size = start;
    return error_no_memory(error);
}

bool json_read(const void *bytes, size_t size, camber_buffer *out, camber_error *error) {
    camber_buffer text = {0};
    bool read = json_check_size(size, error) && encoding_decode(bytes, size, &text, error) &&
                json_blank_extras((char *)text.data, text.size, error) &&
                json_read_strict((char *)text.data, text.size, 1, out, error);
    camber_buffer_free(&text);
    return read;
}
