#ifndef PROTO_CIRCUIT_QUANTILE_H
#define PROTO_CIRCUIT_QUANTILE_H

#include <stdlib.h>

static inline int quantile_compare(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Sorts the numbers, and returns the one that `share` of them, less than 1, are below; 0 of none.
 */
static inline double quantile(double *numbers, size_t count, double share) {
    qsort(numbers, count, sizeof *numbers, quantile_compare);
    return count ? numbers[(size_t)(share * (double)count)] : 0;
}

#endif
