/* Extended RLE, laid out as Golly writes it. */
#include <inttypes.h>
#include <sys/param.h>

#include "writer.h"

enum {
    LINE_WIDTH = 70,
    LETTER_STATES = 24,
    /* Finding the runs takes time by the cell, so the limit on size bounds the cells too. */
    MAX_CELLS_PER_BYTE = 8,
};

typedef struct {
    Writer *writer;
    bool two_states;
    int64_t left, x, y;
    size_t column;
} Pen;

static bool put_counted(Pen *pen, int64_t count, char prefix, char letter) {
    char text[24];
    char *end = text + sizeof text;
    char *start = end;
    if (count == 0) {
        return true;
    }
    *--start = letter;
    if (prefix) {
        *--start = prefix;
    }
    for (int64_t rest = count > 1 ? count : 0; rest; rest /= 10) {
        *--start = (char)('0' + rest % 10);
    }
    size_t length = (size_t)(end - start);
    pen->column += length;
    if (pen->column > LINE_WIDTH) {
        *--start = '\n';
        pen->column = length;
    }
    return writer_put(pen->writer, start, (size_t)(end - start));
}

static bool put_cells(Pen *pen, int64_t count, int state) {
    if (pen->two_states || state == 0) {
        return put_counted(pen, count, 0, (pen->two_states ? "bo" : ".")[state]);
    }
    int page = (state - 1) / LETTER_STATES;
    return put_counted(pen, count, (char)(page ? 'p' + page - 1 : 0),
                       (char)('A' + (state - 1) % LETTER_STATES));
}

static bool put_run(void *context, int64_t x, int64_t y, int64_t length, int state) {
    Pen *pen = context;
    int64_t gap = x - (y > pen->y ? pen->left : pen->x);
    bool ok = put_counted(pen, y - pen->y, 0, '$') && put_cells(pen, gap, 0) &&
              put_cells(pen, length, state);
    pen->x = x + length;
    pen->y = y;
    return ok;
}

/* The cells of `from` that have no live cell `distance` to their right. */
static Cells *without_neighbour(Writer *writer, const Cells *from, int64_t distance) {
    Cells *moved = cells_translate(writer->work, writer->cells, -distance, 0);
    Cells *rest = cells_subtract(writer->work, from, moved);
    cells_release(moved);
    return rest;
}

/* Finds a lower bound on the shared tree, which is quick however many cells there are. A run takes
 * two letters with its gap, and a digit more for each of the two that is longer than one cell. */
static bool check_size(Writer *writer, Region bounds) {
    double population = cells_population(writer->cells);
    if (4 * population <= (double)writer->max_size) {
        return true;
    }
    if (!writer_expect(writer, population / MAX_CELLS_PER_BYTE)) {
        return false;
    }
    if (!region_contains(REGION_EVERYWHERE, (Region){bounds.x - 2, 0, bounds.width + 3, 1})) {
        return true; /* the cells cannot be moved, so the limit is met while writing */
    }
    Cells *ends = without_neighbour(writer, writer->cells, 1);
    Cells *single = without_neighbour(writer, ends, -1);
    Cells *before_long_gap = without_neighbour(writer, ends, 2);
    double runs = cells_population(ends);
    double digits = runs - cells_population(single) +
                    MAX(0, cells_population(before_long_gap) - (double)bounds.height);
    cells_release(ends);
    cells_release(single);
    cells_release(before_long_gap);
    return writer_expect(writer, 2 * runs + digits);
}

static void put_header(Writer *writer, Region bounds) {
    const State *state = writer->state;
    bool placed = writer->cells && (bounds.x || bounds.y || state->board.edges != EDGES_NONE);
    if (placed || state->generation) {
        buffer_printf(writer->out, writer->work, "#CXRLE Pos=%" PRId64 ",%" PRId64,
                      bounds.x + writer->golly_dx, bounds.y + writer->golly_dy);
        if (state->generation) {
            buffer_printf(writer->out, writer->work, " Gen=%" PRId64, state->generation);
        }
        buffer_append_text(writer->out, writer->work, "\n");
    }
    writer_put_notes(writer, "#N", "#C");
    buffer_printf(writer->out, writer->work, "x = %" PRId64 ", y = %" PRId64, bounds.width,
                  bounds.height);
    writer_put_rule(writer, ", rule = ", "\n");
}

bool rle_write(Writer *writer) {
    Region bounds = cells_bounds(writer->cells);
    if (!check_size(writer, bounds)) {
        return false;
    }
    put_header(writer, bounds);
    Pen pen = {writer, writer->state->rule.states == 2, bounds.x, bounds.x, bounds.y, 0};
    return cells_each_run(writer->work, writer->cells, put_run, &pen) &&
           put_counted(&pen, 1, 0, '!') && writer_put(writer, "\n", 1);
}
