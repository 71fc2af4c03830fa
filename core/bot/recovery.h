/* How a built-in driver gets going again: it notices that it is getting nowhere, and backs out.
 *
 * pilot_memory.trouble counts milliseconds: up while it is held up, and up to 0 while it backs. */
#ifndef CORE_BOT_RECOVERY_H
#define CORE_BOT_RECOVERY_H

#include "core/bot/perception.h"

/* Call it every `seconds`, after planning. `alone` is the speed that an empty road would allow. */
void recovery_watch(const situation *own, double alone, double seconds, pilot_memory *memory);

static inline bool recovery_is_backing(const pilot_memory *memory) {
    return memory->trouble < 0;
}

#endif
