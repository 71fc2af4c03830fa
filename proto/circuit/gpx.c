#include "proto/circuit/gpx.h"

#include "core/data/error.h"

#include <expat.h>

enum { TEXT_BYTES = 128, MAX_DEPTH = 64 };

typedef enum gpx_element {
    GPX_DOCUMENT,
    GPX_ROOT,
    GPX_TRACK,
    GPX_SEGMENT,
    GPX_ROUTE,
    GPX_NAME,
    GPX_POINT,
    GPX_WAYPOINT,
    GPX_HEIGHT,
    GPX_OTHER
} gpx_element;

/* An element is known by its parent, so nothing in <extensions> passes for one of these. */
static const struct {
    gpx_element parent;
    const char *name;
    gpx_element element;
} elements[] = {{GPX_DOCUMENT, "gpx", GPX_ROOT},   {GPX_ROOT, "trk", GPX_TRACK},
                {GPX_ROOT, "rte", GPX_ROUTE},      {GPX_ROOT, "wpt", GPX_WAYPOINT},
                {GPX_TRACK, "name", GPX_NAME},     {GPX_TRACK, "trkseg", GPX_SEGMENT},
                {GPX_SEGMENT, "trkpt", GPX_POINT}, {GPX_ROUTE, "name", GPX_NAME},
                {GPX_ROUTE, "rtept", GPX_POINT},   {GPX_POINT, "ele", GPX_HEIGHT},
                {GPX_WAYPOINT, "ele", GPX_HEIGHT}};

typedef struct gpx_reader {
    XML_Parser parser;
    survey *into;
    gpx_element open[MAX_DEPTH]; /* from the document down */
    size_t depth;
    survey_kind kind; /* of the track or route */
    centreline_point point;
    char text[TEXT_BYTES]; /* of a name or a height */
    size_t text_size;
    bool failed;
    camber_error *error;
} gpx_reader;

static void gpx_stop_unless(gpx_reader *self, bool fine) {
    if (fine)
        return;
    self->failed = true;
    XML_StopParser(self->parser, XML_FALSE);
}

/* Some receivers write a decimal comma. */
static bool gpx_number(const char *text, double *number) {
    const char *start = text + strspn(text, " \t\n");
    csv_span digits = {start, start + strcspn(start, " \t\n")};
    return !digits.end[strspn(digits.end, " \t\n")] &&
           csv_number(digits, &(csv_dialect){0}, number) == CSV_NUMBER;
}

static bool gpx_attribute(const XML_Char **attributes, const char *name, double *number,
                          camber_error *error) {
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    if (!*attributes)
        return error_set(error, CAMBER_INVALID, "%s: is missing", name);
    return gpx_number(attributes[1], number) ||
           error_set(error, CAMBER_INVALID, "%s: must be a number of degrees, got \"%.40s\"", name,
                     attributes[1]);
}

/* Prefixes are passed over, since many files use one that they never declare. */
static gpx_element gpx_element_of(gpx_element parent, const char *name) {
    const char *colon = strchr(name, ':');
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (elements[i].parent == parent && strcmp(elements[i].name, colon ? colon + 1 : name) == 0)
            return elements[i].element;
    return GPX_OTHER;
}

static bool gpx_enter(gpx_reader *self, const char *name, const XML_Char **attributes) {
    gpx_element element = gpx_element_of(self->open[self->depth], name);
    if (self->depth == 0 && element != GPX_ROOT)
        return error_set(self->error, CAMBER_INVALID, "is <%.40s>, not <gpx>; " CIRCUIT_KINDS,
                         name);
    if (self->depth + 1 == MAX_DEPTH)
        return error_set(self->error, CAMBER_LIMIT, "elements may nest %d deep", MAX_DEPTH - 1);
    self->open[++self->depth] = element;
    self->text_size = 0;
    if (element == GPX_TRACK || element == GPX_ROUTE)
        self->kind = SURVEY_WAY;
    if (element != GPX_POINT && element != GPX_WAYPOINT)
        return true;
    self->point = (centreline_point){.height = NAN};
    return gpx_attribute(attributes, "lon", &self->point.x, self->error) &&
           gpx_attribute(attributes, "lat", &self->point.y, self->error);
}

static bool gpx_leave(gpx_reader *self) {
    self->text[self->text_size] = '\0';
    switch (self->open[self->depth--]) {
    case GPX_NAME:
        self->kind = survey_names_pit_lane(self->text) ? SURVEY_PIT_LANE : SURVEY_WAY;
        return true;
    case GPX_HEIGHT:
        if (!gpx_number(self->text, &self->point.height))
            self->point.height = NAN; /* receivers write that, or nothing, until they know */
        return true;
    case GPX_POINT:
        return survey_add(&self->into->points, self->point, self->error);
    case GPX_WAYPOINT:
        return survey_add(&self->into->marks, self->point, self->error);
    case GPX_SEGMENT: /* the next goes on after a pause, unless this one has finished the lap */
        return !survey_line_is_closed(self->into) ||
               survey_end_line(self->into, self->kind, self->error);
    case GPX_TRACK:
    case GPX_ROUTE:
        return survey_end_line(self->into, self->kind, self->error);
    default:
        return true;
    }
}

/* expat may call a handler or two after it has been stopped. */
static void gpx_on_start(void *context, const XML_Char *name, const XML_Char **attributes) {
    gpx_reader *self = context;
    gpx_stop_unless(self, self->failed || gpx_enter(self, name, attributes));
}

static void gpx_on_end(void *context, const XML_Char *name) {
    gpx_reader *self = context;
    (void)name;
    gpx_stop_unless(self, self->failed || gpx_leave(self));
}

static void gpx_on_text(void *context, const XML_Char *text, int size) {
    gpx_reader *self = context;
    for (int i = 0; i < size && self->text_size + 1 < TEXT_BYTES; i++)
        self->text[self->text_size++] = text[i];
}

static void gpx_on_doctype(void *context, const XML_Char *name, const XML_Char *system,
                           const XML_Char *public, int has_declarations) {
    gpx_reader *self = context;
    (void)name, (void)system, (void)public;
    gpx_stop_unless(self, !has_declarations ||
                              error_set(self->error, CAMBER_INVALID,
                                        "a DOCTYPE may declare no entities, nor anything else"));
}

bool gpx_read(csv_span text, survey *into, camber_error *error) {
    size_t blank_lines = 0; /* which XML forbids before its declaration, and people paste */
    for (; text.at < text.end && strchr(" \t\n", *text.at); text.at++)
        blank_lines += *text.at == '\n';
    /* Whatever a file declares, all that is read of it is ASCII, and any byte is Latin-1. */
    gpx_reader self = {.parser = XML_ParserCreate("ISO-8859-1"), .into = into, .error = error};
    if (!self.parser)
        return error_no_memory(error);
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, gpx_on_start, gpx_on_end);
    XML_SetCharacterDataHandler(self.parser, gpx_on_text);
    XML_SetStartDoctypeDeclHandler(self.parser, gpx_on_doctype);
    bool read =
        XML_Parse(self.parser, text.at, (int)(text.end - text.at), XML_TRUE) == XML_STATUS_OK;
    if (!read && !self.failed)
        error_set(error, CAMBER_INVALID, "is not whole XML: %s",
                  XML_ErrorString(XML_GetErrorCode(self.parser)));
    if (!read)
        error_prefix(error, "line %zu",
                     blank_lines + (size_t)XML_GetCurrentLineNumber(self.parser));
    XML_ParserFree(self.parser);
    return read;
}
