/*
 * A program is a whole rule, made ready for one kernel. It says which planes make up a tile's
 * cells, and steps them:
 *
 *     two states    the live cells
 *     Generations   the state-1 cells, then one plane for each bit of the state
 *     the Saga      blue, then pink, which are the two bits of the state
 */
#pragma once

#include "kernel.h"

enum {
    PROGRAM_MAX_PLANES = 1 + MAX_PLANES,
    PROGRAM_MAX_SEEN_PLANES = 2,
    PROGRAM_MAX_WORDS = PROGRAM_MAX_PLANES * PLANE_WORDS,
};

typedef struct {
    const Kernel *kernel;
    int states;
    bool is_saga;
    int planes;
    int seen_planes;     /* how many of the first planes a neighbour looks at */
    int state_plane;     /* the plane of the state's lowest bit */
    int cost;            /* roughly the time of a step, where B3/S23 is 1 */
    Circuit circuits[3]; /* for leaving even and odd generations, or the Saga's three tests */
} Program;

void program_compile(Program *program, const Kernel *kernel, const Rule *rule);

unsigned program_step_states(const Program *program, int64_t generation,
                             uint64_t *const near[NEAR_COUNT], size_t from, const uint64_t *own,
                             uint64_t *out);

/* Steps a tile out of `generation`, and returns the changes to `out`. The planes that neighbours
 * see are at `near[d] + from`, and all planes of the tile itself are at `own`. */
static inline unsigned program_step(const Program *program, int64_t generation,
                                    uint64_t *const near[NEAR_COUNT], size_t from,
                                    const uint64_t *own, uint64_t *out) {
    if (program->states > 2) {
        return program_step_states(program, generation, near, from, own, out);
    }
    const Circuit *circuit = &program->circuits[generation & 1];
    return program->kernel->run[circuit->kind](circuit, near, from, out);
}

/* Writes a tile of Cells, which may be NULL, as planes. Returns the changes to `out`. */
unsigned program_import(const Program *program, const Node *tile, uint64_t *out);
/* Writes the planes of the states in plain row order, and returns how many there are. */
int program_export(const Program *program, const uint64_t *planes, uint64_t *rows);
