/* What the core itself needs of a frame. The rest is in camber.h. */
#ifndef CORE_COMMAND_FRAME_H
#define CORE_COMMAND_FRAME_H

#include "core/camber.h"
#include "core/data/rules.h"

static inline uint32_t frame_rules(const camber_frame *frame) {
    return rules_or_newest(frame->rules);
}

/* Takes a packed list of commands that have passed command_check. False: no memory. */
bool frame_set_commands(camber_frame *frame, const void *bytes, size_t size);

#endif
