#include "server/room/lockstep/savepoint.h"

#include "core/data/bytes.h"
#include "core/data/error.h"
#include "core/math/real.h"

#include <xxhash.h>

/* After the world: each bot's memory, their count, a checksum of those two, and the magic. */
#define SAVEPOINT_MAGIC UINT64_C(0x73746f62206d6163)
enum { WORD = 8, TAIL_BYTES = 3 * WORD, BOT_WORDS = sizeof(camber_bot) / WORD };

void savepoint_write(const camber_world *world, bool with_scene, const camber_bot *bots,
                     uint32_t bot_count, camber_buffer *out) {
    camber_world_save(world, with_scene, out);
    if (!bot_count)
        return;
    size_t start = out->size;
    for (uint32_t i = 0; i < bot_count * BOT_WORDS; i++)
        bytes_put(out, real_bits(bots[i / BOT_WORDS].memory[i % BOT_WORDS]), WORD);
    bytes_put(out, bot_count, WORD);
    if (!out->failed)
        bytes_put(out, XXH64(out->data + start, out->size - start, 0), WORD);
    bytes_put(out, SAVEPOINT_MAGIC, WORD);
}

/* Takes the bots off the end of the state. */
static bool savepoint_read_bots(const uint8_t *bytes, size_t *size, camber_bot *bots,
                                uint32_t bot_count) {
    const uint8_t *tail = bytes + *size - TAIL_BYTES;
    uint64_t saved = bytes_load(tail, WORD);
    if (saved > (*size - TAIL_BYTES) / sizeof(camber_bot))
        return false;
    size_t length = (size_t)saved * sizeof(camber_bot);
    const uint8_t *memory = tail - length;
    bool whole = XXH64(memory, length + WORD, 0) == bytes_load(tail + WORD, WORD);
    for (size_t i = 0; saved == bot_count && i < length / WORD; i++) {
        double word = real_from_bits(bytes_load(memory + i * WORD, WORD));
        bots[i / BOT_WORDS].memory[i % BOT_WORDS] = word;
        whole &= real_finite(word);
    }
    *size -= length + TAIL_BYTES;
    return whole;
}

camber_world *savepoint_read(camber_scene *scene, const uint8_t *bytes, size_t size,
                             camber_bot *bots, uint32_t bot_count, camber_error *error) {
    memset(bots, 0, bot_count * sizeof *bots);
    bool has_bots = size > TAIL_BYTES && bytes_load(bytes + size - WORD, WORD) == SAVEPOINT_MAGIC;
    if (has_bots && !savepoint_read_bots(bytes, &size, bots, bot_count)) {
        error_set(error, CAMBER_DAMAGED, "the saved state is damaged where it holds the bots");
        return NULL;
    }
    return camber_world_restore(scene, bytes, size, error);
}
