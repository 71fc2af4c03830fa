/* A batch: many worlds of one scene that step together, with no sockets and no threads of its own.
 *
 *     batch_order_step(self, message, &why);       // or batch_order_reset
 *     for (uint32_t i = 0; i < batch_work_count(self); i++)   // in any order, on any threads
 *         batch_work(self, i);
 *     batch_report(self, reply);
 *
 * Worlds share nothing that changes, so results depend on neither their number nor the threads. */
#ifndef SERVER_BATCH_BATCH_H
#define SERVER_BATCH_BATCH_H

#include "replays/record/recorder.h"
#include "server/batch/batch_plan.h"

typedef struct batch batch;

/* Makes a batch whose worlds open with the first batch_work, and counts their memory in `budget`
 * until it is destroyed. Takes `plan->sensors` even on failure. `request` is the `batch.create`,
 * whose files are in `folder`. `writer` may be NULL unless the plan records. It may take long. */
batch *batch_create(const batch_plan *plan, camber_value request, const char *folder,
                    recorder *writer, _Atomic uint64_t *budget, camber_error *error);
void batch_destroy(batch *self); /* takes NULL */

const batch_plan *batch_plan_of(const batch *self);

/* Each checks a request and notes what batch_work is to do. On failure no world has changed. The
 * first is for `batch.create`, whose `worlds` is not a list. */
bool batch_order_opening(batch *self, camber_value message, refusal *why);
bool batch_order_reset(batch *self, camber_value message, refusal *why);
bool batch_order_step(batch *self, camber_value message, refusal *why);

/* A rough price of one batch_work, in ticks of a small world. */
uint64_t batch_price(const batch *self);

/* Whether one may take far longer, to open a world or to wait for the recorder. */
bool batch_may_block(const batch *self);

uint32_t batch_work_count(const batch *self);
void batch_work(batch *self, uint32_t number);

/* After the work. Fails if a world could not be opened, and that world keeps its last episode. The
 * client then never hears how the order changed the others, so they take no step until a reset. */
bool batch_conclude(batch *self, camber_error *error);

/* Each writes into an open map: what never changes, and what the last order gave. */
void batch_describe(const batch *self, camber_buffer *out);
void batch_report(batch *self, camber_buffer *out);

/* Checks a `batch.look`, and writes a snapshot of the world that it names. */
bool batch_look(const batch *self, camber_value message, camber_buffer *out, refusal *why);

/* Checks a `batch.save`, and writes the keys of `saved` into an open map. */
bool batch_save(const batch *self, camber_value message, camber_buffer *out, refusal *why);

/* How many ticks the last order ran. */
uint64_t batch_ticks_played(const batch *self);

#endif
