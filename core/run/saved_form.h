/* The binary form of a state. Inside its envelope, with every integer a varint:
 *
 *     rules, seed, seats
 *     the scene's digest (8 bytes), and the binary scene as a block, which may be empty
 *     the world's own record
 *     for each entity: its slot + 1, its parts, its tags as a block, its records, its slabs' order
 *     0
 *     for each touch set: a count, and the pairs
 *     a game's timers as a block, if it has any or extras follow
 *     for each entity that has extras: its slot, and those as a block
 *     the world's hash (8 bytes)
 */
#ifndef CORE_RUN_SAVED_FORM_H
#define CORE_RUN_SAVED_FORM_H

#include "core/data/envelope.h"

#define STATE_ENVELOPE (&(const envelope){"CMBW", 1, "saved state"})

#endif
