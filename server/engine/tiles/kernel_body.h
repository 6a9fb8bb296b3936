/*
 * The kernel, written once for every instruction set. Its includer brings kernel_vector.h and:
 *
 *     rows_above, rows_below   the vectors that come before a plane's first and after its last
 *     sides_of                 the CHANGED bits, from the differences in all vectors, the first
 *                              and the last
 *     count_bits, is_supported
 */
#pragma once

#include <string.h>

#include "kernel_sums.h"

/* Unrolling buys speed at a price in compile time that the sanitizers multiply. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__clang__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* The differences between what a step writes and what it replaces. */
typedef struct {
    Vector any, first, last;
} Difference;

INLINE void put(Difference *difference, uint64_t *plane, int index, Vector value) {
    Vector old = load(plane, index);
    if (index == 0) {
        difference->first = or_difference(difference->first, old, value);
    } else if (index == VECTORS - 1) {
        difference->last = or_difference(difference->last, old, value);
    } else {
        difference->any = or_difference(difference->any, old, value);
    }
    ((Vector *)plane)[index] = value;
}

INLINE unsigned changes_in(const Difference *difference) {
    return sides_of(difference->any | difference->first | difference->last, difference->first,
                    difference->last);
}

INLINE Line line_of(Vector west, Vector centre, Vector east) {
    return (Line){FROM_WEST(centre, west), centre, FROM_EAST(centre, east)};
}

typedef struct {
    const uint64_t *west, *centre, *east;
    Line above, below;
} Input;

INLINE Input input_of(uint64_t *const near[NEAR_COUNT], size_t from) {
    const uint64_t *west = near[NEAR_W] + from;
    const uint64_t *centre = near[NEAR_SELF] + from;
    const uint64_t *east = near[NEAR_E] + from;
    Line above =
        line_of(rows_above(west, near[NEAR_NW] + from), rows_above(centre, near[NEAR_N] + from),
                rows_above(east, near[NEAR_NE] + from));
    Line below =
        line_of(rows_below(west, near[NEAR_SW] + from), rows_below(centre, near[NEAR_S] + from),
                rows_below(east, near[NEAR_SE] + from));
    return (Input){west, centre, east, above, below};
}

/* `index` may also be VECTORS, for the line below the last. */
INLINE Line line_at(const Input *input, int index) {
    if (index == VECTORS) {
        return input->below;
    }
    return line_of(load(input->west, index), load(input->centre, index), load(input->east, index));
}

INLINE void spread_terms(const Circuit *circuit, Vector terms[TOTAL_PAIRS][4]) {
    UNROLLED
    for (int pair = 0; pair < TOTAL_PAIRS; pair++) {
        UNROLLED
        for (int i = 0; i < 4; i++) {
            terms[pair][i] = splat(circuit->terms[pair][i]);
        }
    }
}

/* Each line is summed once, and serves three rows of results. */
INLINE unsigned run_sums(const Circuit *circuit, CircuitKind kind, bool compares,
                         uint64_t *const near[NEAR_COUNT], size_t from, uint64_t *out) {
    Vector terms[TOTAL_PAIRS][4];
    if (kind == CIRCUIT_COUNTING) {
        spread_terms(circuit, terms);
    }
    Input input = input_of(near, from);
    Difference difference = {0};
    Sum above = line_sum(input.above);
    Line line = line_at(&input, 0);
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        Line next = line_at(&input, i + 1);
        Sum below = line_sum(next);
        put(&difference, out, i,
            kind == CIRCUIT_LIFE ? life(above, line, below) : counting(terms, above, line, below));
        above = line_sum(line);
        line = next;
    }
    return compares ? changes_in(&difference) : 0;
}

#define SUMS_RUNNER(name, kind, compares)                                                          \
    static TARGET unsigned name(const Circuit *circuit, uint64_t *const near[NEAR_COUNT],          \
                                size_t from, uint64_t *out) {                                      \
        return run_sums(circuit, kind, compares, near, from, out);                                 \
    }

SUMS_RUNNER(run_life, CIRCUIT_LIFE, true)
SUMS_RUNNER(run_life_blind, CIRCUIT_LIFE, false)
SUMS_RUNNER(run_counting, CIRCUIT_COUNTING, true)
SUMS_RUNNER(run_counting_blind, CIRCUIT_COUNTING, false)

/* A diagram is run on this many vectors at a time, so that one level's cells fit in registers. */
enum {
    BATCH = 8
};

INLINE void run_level(const DiagramNode *node, const DiagramNode *end, const Vector *cells,
                      Vector slots[][BATCH]) {
    Vector chooser[BATCH];
    UNROLLED
    for (int i = 0; i < BATCH; i++) {
        chooser[i] = cells[i];
    }
    for (; node < end; node++) {
        const Vector *if_dead = slots[node->if_dead], *if_alive = slots[node->if_alive];
        Vector *result = slots[node->result];
        UNROLLED
        for (int i = 0; i < BATCH; i++) {
            result[i] = either_by(if_dead[i], if_alive[i], chooser[i]);
        }
    }
}

static TARGET unsigned run_diagram(const Circuit *circuit, uint64_t *const near[NEAR_COUNT],
                                   size_t from, uint64_t *out) {
    const Diagram *diagram = &circuit->diagram;
    Input input = input_of(near, from);
    Vector columns[3][VECTORS + 2];
    for (int i = 0; i < VECTORS + 2; i++) {
        Line line = i == 0 ? input.above : line_at(&input, i - 1);
        columns[0][i] = line.west;
        columns[1][i] = line.centre;
        columns[2][i] = line.east;
    }
    Vector slots[DIAGRAM_MAX_SLOTS][BATCH];
    UNROLLED
    for (int i = 0; i < BATCH; i++) {
        slots[SLOT_DEAD][i] = splat(0);
        slots[SLOT_ALIVE][i] = splat(UINT64_MAX);
    }
    Difference difference = {0};
    for (int first = 0; first < VECTORS; first += BATCH) {
        const DiagramNode *start = diagram->nodes;
        for (int i = 0; i < BLOCK_CELLS; i++) {
            DiagramLevel level = diagram->levels[i];
            const DiagramNode *end = diagram->nodes + level.end;
            run_level(start, end, &columns[level.cell % 3][first + level.cell / 3], slots);
            start = end;
        }
        UNROLLED
        for (int i = 0; i < BATCH; i++) {
            put(&difference, out, first + i, slots[diagram->root][i]);
        }
    }
    return changes_in(&difference);
}

INLINE Vector any_plane(int planes, const uint64_t *words, int index) {
    Vector any = load(words, index);
    for (int plane = 1; plane < planes; plane++) {
        any |= load(words + plane * PLANE_WORDS, index);
    }
    return any;
}

static TARGET unsigned decay(int states, int planes, const uint64_t *verdict, const uint64_t *now,
                             uint64_t *out) {
    Difference difference = {0};
    for (int i = 0; i < VECTORS; i++) {
        Vector occupied = load(now, i), short_of_last = splat(0);
        for (int bit = 0; bit < planes - 1; bit++) {
            Vector digit = load(now + (bit + 1) * PLANE_WORDS, i);
            occupied |= digit;
            short_of_last =
                or_difference(short_of_last, digit, splat(-(uint64_t)(((states - 1) >> bit) & 1)));
        }
        Vector alive = load(verdict, i) & (load(now, i) | ~occupied);
        put(&difference, out, i, alive);
        /* Cells that are born count up from 0, and all that do not survive count on. */
        Vector carry = alive ^ occupied;
        for (int plane = 1; plane < planes; plane++) {
            Vector digit = load(now + plane * PLANE_WORDS, i);
            put(&difference, out + plane * PLANE_WORDS, i, (digit ^ carry) & short_of_last);
            carry &= digit;
        }
    }
    return changes_in(&difference);
}

static TARGET unsigned copy(int planes, const uint64_t *from, const uint64_t *mask, uint64_t *out) {
    Difference difference = {0};
    for (int at = 0; at < planes * PLANE_WORDS; at += PLANE_WORDS) {
        UNROLLED
        for (int i = 0; i < VECTORS; i++) {
            Vector kept;
            memcpy(&kept, mask + i * LANES, sizeof kept);
            put(&difference, out + at, i, load(from + at, i) & kept);
        }
    }
    return changes_in(&difference);
}

static TARGET int count(int planes, const uint64_t *words) {
    Vector counts = splat(0);
    for (int i = 0; i < VECTORS; i++) {
        counts += count_bits(any_plane(planes, words, i));
    }
    int total = 0;
    for (int lane = 0; lane < LANES; lane++) {
        total += (int)counts[lane];
    }
    return total;
}

#include "../hashlife/leaf_body.h"

#define KERNEL_NAMED(text)                                                                         \
    {                                                                                              \
        .name = (text), .lanes = LANES, .is_supported = is_supported,                              \
        .run = {run_life, run_counting, run_diagram},                                              \
        .run_blind = {run_life_blind, run_counting_blind, run_diagram}, .decay = decay,            \
        .copy = copy, .count = count, .step_leaves = step_leaves                                   \
    }
