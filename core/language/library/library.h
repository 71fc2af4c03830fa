/* What a script has of JavaScript's own library. These tables are part of the rules. */
#ifndef CORE_LANGUAGE_LIBRARY_LIBRARY_H
#define CORE_LANGUAGE_LIBRARY_LIBRARY_H

#include "core/language/machine.h"

extern const js_native js_globals[], js_math[];
extern const js_native js_array_methods[], js_text_methods[], js_number_methods[];

/* What to write in place of a global that a script lacks, or NULL. */
const char *js_library_advice(const char *name);

#endif
