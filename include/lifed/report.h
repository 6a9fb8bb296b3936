/* The JSON that the API answers with, for `lifed run` to print too. Each call appends one object
 * and a newline. */
#pragma once

#include "lifed/analysis.h"
#include "lifed/buffer.h"

/* {"generation", "population", "bounds", "rule", "board"} */
bool report_summary(Work *work, const State *state, Buffer *out);
/* {"generation", "cells"} in row order: each cell is [x, y], or [x, y, state] `with_states`. */
bool report_cells(Work *work, int64_t generation, const Cells *cells, bool with_states,
                  Buffer *out);
/* {"kind", "from", "period", "dx", "dy", "generation", "looked"} */
bool report_fate(Work *work, int64_t generation, const Fate *fate, Buffer *out);
/* {"generation", "objects", "unsettled"} */
bool report_census(Work *work, int64_t generation, const Census *census, Buffer *out);
