/* Scene files and JSON, which the core leaves out. Both libraries have these.
 *
 *     camber_scene *scene = camber_scene_open("drift.json", NULL, &error);
 *
 *     const char *text = "{\"command\": \"roadSpawner.clear\", \"entityId\": \"Traffic\"}";
 *     camber_buffer command = {0};
 *     if (camber_json_read(text, strlen(text), &command, &error))
 *         camber_frame_add(&frame, camber_value_in(&command), &error);
 *
 *     camber_buffer line = {0};
 *     camber_json_write(event->body, &line);
 *     fwrite(line.data, 1, line.size, stdout);
 *
 * Any thread may call them, and the program's locale changes nothing. */
#ifndef CAMBER_FILES_H
#define CAMBER_FILES_H

#include "camber.h"

/* Loads what the camber command takes as a SCENE: a bundled name such as "highway", or the path of
 * a JSON file or a circuit file. A Track's `csv` is read relative to the scene's file, so open only
 * files that you trust; for others, give camber_json_read's value to camber_scene_load. `options`
 * may be NULL. */
CAMBER_API camber_scene *camber_scene_open(const char *name, const camber_load_options *options,
                                           camber_error *error);

/* Appends the one value that `text` holds to `out`; in an empty buffer, camber_value_in gives it.
 * Comments and trailing commas are allowed. An error names the line and column, and leaves `out`
 * as it was. */
CAMBER_API bool camber_json_read(const char *text, size_t size, camber_buffer *out,
                                 camber_error *error);

/* Appends one line of JSON with no newline or NUL after it; check `out->failed`. Numbers read back
 * exactly, and are null unless finite. Bytes become hexadecimal text. */
CAMBER_API void camber_json_write(camber_value value, camber_buffer *out);

#endif
