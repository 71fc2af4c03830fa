/* Between a script's values and the packed values of commands and events. */
#ifndef CORE_LANGUAGE_PACKED_H
#define CORE_LANGUAGE_PACKED_H

#include "core/camber/value.h"
#include "core/language/machine.h"

js_value js_unpack(js_machine *m, camber_value value);

/* As JSON has it, a property that is undefined is left out, and such an item is null. It fails for
 * a function or a number that is not finite. `out` must be of a fixed size, and the caller must see
 * whether it was enough. */
void js_pack(js_machine *m, camber_buffer *out, js_value value);

/* Writes an object's properties into an open map. */
void js_pack_properties(js_machine *m, camber_buffer *out, js_value object);

#endif
