/* What may come on a connection before its first request: the header of HAProxy's PROXY protocol,
 * in either version, and the empty lines that HTTP allows. */
#ifndef SERVER_NET_PREAMBLE_H
#define SERVER_NET_PREAMBLE_H

#include <stddef.h>
#include <stdint.h>

typedef enum preamble {
    PREAMBLE_NONE,
    PREAMBLE_UNFINISHED, /* more bytes must tell */
    PREAMBLE_LINE_END,
    PREAMBLE_PROXY
} preamble;

/* What `bytes` start with, of which there is at least one. The last two kinds set `length`. */
preamble preamble_scan(const uint8_t *bytes, size_t size, size_t *length);

#endif
