/* The circuits that count neighbours, on vectors of cells in any layout. */
#pragma once

#include "kernel_vector.h"

/* A vector of cells, and their neighbours to each side. */
typedef struct {
    Vector west, centre, east;
} Line;

/* A number from 0 to 3 for each cell. */
typedef struct {
    Vector ones, twos;
} Sum;

INLINE Sum add(Vector a, Vector b, Vector c) {
    return (Sum){parity(a, b, c), majority(a, b, c)};
}

INLINE Sum line_sum(Line line) {
    return add(line.west, line.east, line.centre);
}

INLINE Vector life(Sum above, Line line, Sum below) {
#ifdef TERNARY
    /* The block's total is low.ones + 2 * (low.twos + high.ones + 2 * high.twos). Life wants 3, or
     * 4 with a live centre. These three gates came from trying all circuits of that size. */
    Sum middle = line_sum(line);
    Sum low = add(above.ones, middle.ones, below.ones);
    Sum high = add(above.twos, middle.twos, below.twos);
    Vector one_pair = TERNARY(0xbc, low.twos, high.ones, high.twos);
    Vector decider = either_by(line.centre, high.twos, low.ones);
    return TERNARY(0x42, low.ones, one_pair, decider);
#else
    /* Two or three neighbours make exactly one pair. */
    Vector sides = line.west & line.east;
    Sum low = add(above.ones, below.ones, line.west ^ line.east);
    Vector odd_pairs = (above.twos ^ below.twos) ^ (sides ^ low.twos);
    Vector one_side = (above.twos | below.twos) ^ (sides | low.twos);
    return odd_pairs & one_side & (low.ones | line.centre);
#endif
}

INLINE Vector pair_terms(const Vector terms[4], Vector centre, Vector odd) {
    return xor_product(xor_product(terms[0], terms[1], centre),
                       xor_product(terms[2], terms[3], centre), odd);
}

INLINE Vector counting(Vector terms[TOTAL_PAIRS][4], Sum above, Line line, Sum below) {
    Sum middle = line_sum(line);
    Sum low = add(above.ones, middle.ones, below.ones);
    Sum high = add(above.twos, middle.twos, below.twos);
    Vector twos = low.twos ^ high.ones;
    Vector fours = xor_product(high.twos, low.twos, high.ones);
    Vector eights = high.twos & ~fours;
    Vector centre = line.centre, odd = low.ones;
    Vector next =
        xor_product(pair_terms(terms[0], centre, odd), pair_terms(terms[1], centre, odd), twos);
    Vector upper =
        xor_product(pair_terms(terms[2], centre, odd), pair_terms(terms[3], centre, odd), twos);
    next = xor_product(next, upper, fours);
    return xor_product(next, pair_terms(terms[4], centre, odd), eights);
}
