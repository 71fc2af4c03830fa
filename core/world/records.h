/* An entity's state as a row of records, each with its table: the one list that saving, restoring,
 * inspecting and checking all walk. */
#ifndef CORE_WORLD_RECORDS_H
#define CORE_WORLD_RECORDS_H

#include "core/world/world.h"

extern const field_table world_state_table;

typedef struct record {
    const char *group; /* "identity", "body", or a component's name */
    int seat;          /* whose it is, for a part's state for each seat; else -1 */
    const field_table *table;
    void *data;
} record;

typedef void record_visitor(void *context, const record *one);

/* A group's records come one after another. Like strchr, this leaves constness to the caller. */
void records_visit(const camber_world *world, const entity *e, record_visitor *visit,
                   void *context);

state_widths records_widths(uint32_t rules);

/* How many entries of world_slab_order are in use; 0 for an entity with no slabs. */
uint32_t records_slab_count(const entity *e);

#endif
