#include "core/data/rules.h"

#include "core/data/error.h"

#include <string.h>

bool rules_check(uint64_t rules, camber_error *error) {
    return rules <= CAMBER_RULES ||
           error_set(error, CAMBER_TOO_NEW,
                     "it needs a newer Camber: it has rules %llu, and Camber " CAMBER_VERSION
                     " simulates up to rules %d",
                     (unsigned long long)rules, CAMBER_RULES);
}

bool rules_names_have(const rules_name *names, const char *name, uint32_t rules) {
    for (; names->name; names++)
        if (IN_RULES(names, rules) && strcmp(names->name, name) == 0)
            return true;
    return false;
}
