/* Mutating an input as values. A change of bytes mostly breaks the syntax, and so never comes to
 * what the values mean. */
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include "core/camber.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room); /* libFuzzer's own */

/* Learns the catalogue, and the words of a libFuzzer dictionary, which may be NULL. */
void mutate_learn(const char *dictionary);

/* Changes one thing in a packed value, JSON, JSON Lines or a stream of msgpack. Returns the new
 * size, or 0, with the bytes as they were, if they are none of those or it would pass `room`. */
size_t mutate_values(uint8_t *bytes, size_t size, size_t room, uint64_t seed);

/* The same for JavaScript: puts another operand, method or operator in place of one. */
size_t mutate_tokens(uint8_t *bytes, size_t size, size_t room, uint64_t seed);

/* Appends a value for each line of JSON. */
bool mutate_read_lines(const uint8_t *bytes, size_t size, camber_buffer *out);

#endif
