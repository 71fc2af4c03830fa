/* What every part of the API shares: versions, errors and byte buffers. Include camber.h. */
#ifndef CAMBER_BASE_H
#define CAMBER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CAMBER_LINKAGE extern "C"
#else
#define CAMBER_LINKAGE
#endif

#if defined(CAMBER_BUILDING_DLL)
#define CAMBER_API __declspec(dllexport)
#elif defined(_WIN32)
#define CAMBER_API CAMBER_LINKAGE
#else
#define CAMBER_API CAMBER_LINKAGE __attribute__((visibility("default")))
#endif

#define CAMBER_VERSION "2.0.0"

/* The newest rules that this build simulates. It simulates all older ones too. */
#define CAMBER_RULES 2

/* Room for the members of later releases, which lets a struct grow without a change of size, and so
 * without a rebuild. Leave it zero: start from {0} or an initialiser, and copy structs whole. A
 * member that is zero always means what its absence did. A struct without this never grows. */
#define CAMBER_RESERVED(words) uint64_t reserved[words]

/* Seeds are whole numbers that a double holds exactly, so that JSON and JavaScript keep them. */
#define CAMBER_MAX_SEED ((UINT64_C(1) << 53) - 1)

typedef enum camber_status {
    CAMBER_OK,
    CAMBER_INVALID,    /* the input is wrong */
    CAMBER_LIMIT,      /* the input passes a named limit */
    CAMBER_DAMAGED,    /* stored bytes are not as they were written */
    CAMBER_TOO_NEW,    /* written by a later release */
    CAMBER_MISMATCH,   /* whole, but made for something else, such as another scene */
    CAMBER_NO_MEMORY,  /* an allocation failed */
    CAMBER_ENVIRONMENT /* a file, disk or socket failed; the core never reports this */
} camber_status;

/* Filled in by a call that fails, and left alone by one that succeeds. Any call takes NULL. */
typedef struct camber_error {
    camber_status status;
    char message[508]; /* one line of valid UTF-8: where, what is wrong, what would be right */
} camber_error;

/* Growable bytes that the caller owns. Start from {0}.
 *
 * Writing never reports failure on the spot: when memory runs out, `failed` is set and later writes
 * do nothing, so check it once at the end. To write into memory of your own, give `data` and
 * `capacity` and set `fixed`; such a buffer fails when it is full and never allocates. */
typedef struct camber_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool fixed;
    bool failed;
} camber_buffer;

CAMBER_API void camber_buffer_append(camber_buffer *buffer, const void *bytes, size_t size);

/* Adds `size` bytes for the caller to fill in. Returns them, or NULL once the buffer has failed. */
CAMBER_API uint8_t *camber_buffer_extend(camber_buffer *buffer, size_t size);

/* Empties the buffer and forgets a failure, but keeps the memory. */
CAMBER_API void camber_buffer_clear(camber_buffer *buffer);

/* Frees the memory and leaves {0}. */
CAMBER_API void camber_buffer_free(camber_buffer *buffer);

#endif
