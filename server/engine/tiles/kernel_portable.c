/* 128-bit vectors as the compiler provides them: NEON on Arm, and SSE2 on any x86-64. */
#include "kernel.h"

#define LANES 2
#define TARGET
#include "kernel_vector.h"

INLINE Vector rows_above(const uint64_t *plane, const uint64_t *north) {
    return (Vector){north[PLANE_WORDS - 1], plane[PLANE_WORDS - 2]};
}

INLINE Vector rows_below(const uint64_t *plane, const uint64_t *south) {
    return (Vector){plane[1], south[0]};
}

INLINE unsigned sides_of(Vector any, Vector first, Vector last) {
    uint64_t columns = any[0] | any[1];
    return pack_changes(columns, first[0], last[1], columns & 1, columns >> 63);
}

/* The baseline of x86-64 has no instruction for this. */
INLINE Vector count_bits(Vector bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0x7f;
}

static bool is_supported(void) {
    return true;
}

#include "kernel_body.h"

const Kernel KERNEL_PORTABLE = KERNEL_NAMED("portable");
