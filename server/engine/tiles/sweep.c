/*
 * Many generations at a time, for worlds where most tiles change.
 *
 * A row of tiles can take a step once the rows beside it have caught up with it. So a slanted front
 * can move down the rows and take each through `depth` generations while it is in cache. The rows
 * form a ring, cut into bands. Without its neighbours a band can do one row less at each end with
 * each generation, which makes a peak. The valleys between the peaks are filled in afterwards:
 *
 *     generation     /\  valley  /\  valley
 *         ^         /  \        /  \
 *         |        /peak\      /peak\
 *                 |----band---|----band---|
 *
 * The peaks and valleys of all rounds are jobs in one queue. Each needs two jobs of the phase
 * before, and those are a whole phase earlier in the queue, so a thread seldom has to wait.
 */
#include <pthread.h>
#include <sys/param.h>

#include "lifed/clock.h"
#include "lifed/pool.h"
#include "world.h"

enum {
    /* In this time a change cannot get across the tiles that surround it. */
    SWEEP_MAX_GENERATIONS = TILE_SIZE - 1,
    SWEEP_MIN_GENERATIONS = 2,
    CACHED_DEPTH = 12,
    /* A sweep looks at every tile, so it wants one in this many to have changed. */
    SWEEP_SPARSENESS = 3,
    BANDS_PER_THREAD = 2,
    MAX_BANDS = BANDS_PER_THREAD * POOL_MAX_WORKERS,
    /* A world beyond the caches is fetched once in each round. Shallow rounds would be bound by
     * memory, so such a sweep may overrun its time, by about as long as a read of it takes. */
    STREAMING_DEPTH = 32,
    STREAMING_MAX_TIME = 50 * MILLISECOND,
    CACHE_LINE = 64,
    LIST_AHEAD = 32,
    /* In nanoseconds under B3/S23: the guess until a sweep has been timed. */
    FIRST_TILE_TIME = 40,
};

typedef struct {
    const World *world;
    size_t *row_starts; /* in grid.all, with one more for the end */
    int rows, bands, generations, rounds;
    /* So few tiles could sleep that all are stepped, and only the last step looks for changes. */
    bool is_busy;
    bool is_streaming; /* the world outgrows the caches */

    pthread_mutex_t mutex;
    pthread_cond_t progress;
    int next_job;
    uint8_t phases_done[MAX_BANDS];
} Sweep;

static bool is_disturbed(const Tile *tile, int now) {
    bool disturbed = false;
#pragma GCC unroll 9
    for (int d = 0; d < NEAR_COUNT; d++) {
        disturbed |= changed_towards(tile_of(tile->near[d])->changes[now], NEAR_COUNT - 1 - d);
    }
    for (int i = 0; tile->rim && i < tile->rim->count; i++) {
        disturbed |= tile->rim->seams[i].source->changes[now] != 0;
    }
    return disturbed;
}

/* Fetches the row that the front meets next, a little with each tile stepped meanwhile. */
typedef struct {
    Tile *const *tile, *const *end;
    size_t offset, tile_bytes, lines;
} Fetcher;

static Fetcher fetcher_for(const Sweep *sweep, int row, int depth) {
    const Grid *grid = &sweep->world->grid;
    const size_t *start = &sweep->row_starts[row % sweep->rows];
    return (Fetcher){.tile = grid->all.tiles + start[0],
                     .end = grid->all.tiles + start[1],
                     .tile_bytes = grid_tile_bytes(grid),
                     .lines = sweep->is_streaming ? grid_tile_bytes(grid) / CACHE_LINE / depth + 1 : 0};
}

static inline void fetch_some(Fetcher *fetcher) {
    for (size_t i = 0; i < fetcher->lines && fetcher->tile < fetcher->end; i++) {
        __builtin_prefetch((const char *)*fetcher->tile + fetcher->offset, 0, 2);
        fetcher->offset += CACHE_LINE;
        if (fetcher->offset == fetcher->tile_bytes) {
            fetcher->offset = 0;
            fetcher->tile++;
        }
    }
}

/* Takes a row out of the sweep's generation number `step`. */
static inline void step_row(const Sweep *sweep, int row, int step, Fetcher *fetcher) {
    const World *world = sweep->world;
    int now = world->now ^ (step & 1);
    int64_t generation = world->generation + step;
    const Circuit *circuit = &world->program.circuits[generation & 1];
    CircuitRunner run_blind = world->program.kernel->run_blind[circuit->kind];
    bool is_blind = sweep->is_busy && world->program.states == 2 && step + 1 < sweep->generations;
    const size_t *start = &sweep->row_starts[(row + sweep->rows) % sweep->rows];
    Tile *const *end = world->grid.all.tiles + start[1];
    for (Tile *const *at = world->grid.all.tiles + start[0]; at < end; at++) {
        Tile *tile = *at;
        fetch_some(fetcher);
        if (is_blind && !tile->rim) {
            run_blind(circuit, tile->near, now * PLANE_WORDS, tile->cells + !now * PLANE_WORDS);
        } else if (sweep->is_busy || tile->changes[now] || is_disturbed(tile, now)) {
            world_step_tile(world, tile, generation, now);
        } else {
            tile->changes[!now] = 0;
        }
    }
}

static int band_start(const Sweep *sweep, int band) {
    return (int)((int64_t)sweep->rows * band / sweep->bands);
}

/* Even phases are peaks, and odd ones the valleys at the start of each band. */
static void run_job(const Sweep *sweep, int phase, int band) {
    int round = phase / 2;
    int first_step = sweep->generations * round / sweep->rounds;
    int depth = sweep->generations * (round + 1) / sweep->rounds - first_step;
    bool is_peak = phase % 2 == 0;
    int top = band_start(sweep, band), bottom = is_peak ? band_start(sweep, band + 1) : top;
    int slope = is_peak ? 1 : -1;
    for (int front = top; front < bottom + 2 * depth; front++) {
        Fetcher fetcher = fetcher_for(sweep, front + 2, depth);
        for (int step = 0; step < depth; step++) {
            int row = front - step;
            if (row >= top + slope * step && row < bottom - slope * step) {
                step_row(sweep, row, first_step + step, &fetcher);
            }
        }
    }
}

/* A valley lies between its band's peak and the one before. A peak stands on its band's valley and
 * the one after. Jobs start in order, so those that this one waits for are under way. */
static bool is_ready(const Sweep *sweep, int phase, int band) {
    int other = (band + (phase % 2 ? sweep->bands - 1 : 1)) % sweep->bands;
    return sweep->phases_done[band] >= phase && sweep->phases_done[other] >= phase;
}

static void run_next_job(void *context, size_t index, int lane) {
    (void)index;
    (void)lane;
    Sweep *sweep = context;
    pthread_mutex_lock(&sweep->mutex);
    int job = sweep->next_job++;
    int phase = job / sweep->bands, band = (job + (phase + 1) / 2) % sweep->bands;
    while (!is_ready(sweep, phase, band)) {
        pthread_cond_wait(&sweep->progress, &sweep->mutex);
    }
    pthread_mutex_unlock(&sweep->mutex);
    run_job(sweep, phase, band);
    pthread_mutex_lock(&sweep->mutex);
    sweep->phases_done[band]++;
    pthread_cond_broadcast(&sweep->progress);
    pthread_mutex_unlock(&sweep->mutex);
}

/* Makes the tiles around this one. A narrow tile at an edge is soon crossed, so with `further`
 * those around the rim tiles among them are made too. */
static bool surround(Grid *grid, Work *work, Tile *tile, bool further) {
    for (int d = 0; d < NEAR_COUNT; d++) {
        Tile *other = grid_need_near(grid, work, tile, d);
        if (!other || (further && other->rim && !surround(grid, work, other, false))) {
            return false;
        }
    }
    for (int i = 0; tile->rim && i < tile->rim->count; i++) {
        const Seam *seam = &tile->rim->seams[i];
        Tile *other = grid_need(grid, work, seam->tile_x, seam->tile_y);
        if (!other || (further && !surround(grid, work, other, false))) {
            return false;
        }
    }
    return true;
}

/* Gives up on a scattered world, where this would multiply the tiles. */
static bool surround_changes(Grid *grid, Work *work) {
    size_t most = SWEEP_SPARSENESS * grid->changed.count;
    for (size_t i = 0; i < grid->changed.count; i++) {
        Tile *tile = grid->changed.tiles[i];
        if (!tile->surrounded) {
            if (grid->all.count > most || !surround(grid, work, tile, true)) {
                return false;
            }
            tile->surrounded = true;
        }
    }
    return !grid->near_limit;
}

/* Whether a row only ever sees the rows beside it, in the ring of rows, and at the same columns. */
static bool keeps_rows(const Board *board) {
    return board->edges <= EDGES_TORUS && board->shift_x == 0 && board->shift_y == 0;
}

static bool find_rows(Sweep *sweep, Work *work, const TileList *all) {
    size_t capacity = 0;
    for (size_t start = 0;; sweep->rows++) {
        if (!work_reserve(work, &sweep->row_starts, &capacity, sweep->rows + 1, sizeof(size_t))) {
            return false;
        }
        sweep->row_starts[sweep->rows] = start;
        if (start == all->count) {
            return true;
        }
        int64_t y = all->tiles[start]->y;
        for (size_t stride = all->count; stride > 0; stride /= 2) {
            while (start + stride < all->count && all->tiles[start + stride]->y == y) {
                start += stride;
            }
        }
        start++;
    }
}

static int generations_in(const World *world, int64_t time, bool is_streaming) {
    double tile_time =
        world->tile_time > 0 ? world->tile_time : FIRST_TILE_TIME * world->program.cost;
    int64_t each = (int64_t)(tile_time * (double)world->grid.all.count) + 1;
    int64_t least = is_streaming ? MIN(STREAMING_DEPTH, STREAMING_MAX_TIME / each) : 0;
    return (int)MIN(SWEEP_MAX_GENERATIONS, MAX(least, time / each + 1));
}

static void list_changes(World *world) {
    Grid *grid = &world->grid;
    grid->changed.count = 0;
    for (size_t i = 0; i < grid->all.count; i++) {
        Tile *tile = grid->all.tiles[i];
        __builtin_prefetch(grid->all.tiles[MIN(i + LIST_AHEAD, grid->all.count - 1)]->changes, 1);
        tile->changes[!world->now] = 0;
        if (tile->changes[world->now]) {
            grid->changed.tiles[grid->changed.count++] = tile;
        }
        world_touch(world, tile, 0);
        world_touch(world, tile, 1);
    }
}

static void run_sweep(World *world, Sweep *sweep, Pool *pool, int threads) {
    sweep->bands = threads > 1 ? (int)MIN(BANDS_PER_THREAD * threads, sweep->rows) : 1;
    int depth = (int)MIN(sweep->is_streaming ? STREAMING_DEPTH : CACHED_DEPTH, sweep->rows / sweep->bands / 2 + 1);
    sweep->rounds = (sweep->generations + depth - 1) / depth;
    int64_t start = clock_now();
    pool_split(threads > 1 ? pool : NULL, 2 * sweep->rounds * sweep->bands, run_next_job, sweep);
    world->generation += sweep->generations;
    world->now ^= sweep->generations & 1;
    list_changes(world);
    world->tile_time =
        (double)(clock_now() - start) / (double)world->grid.all.count / sweep->generations;
}

bool world_sweep(World *world, Work *work, int64_t generations, int64_t time) {
    Grid *grid = &world->grid;
    if (grid->changed.count < world->tuning.sweep_tiles ||
        grid->changed.count * SWEEP_SPARSENESS < grid->all.count || !keeps_rows(&grid->board)) {
        return false;
    }
    bool is_streaming = grid->all.count * world->program.planes >= world->tuning.streaming_tiles;
    Sweep sweep = {.world = world,
                   .is_streaming = is_streaming,
                   .generations = (int)MIN(generations, generations_in(world, time, is_streaming)),
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .progress = PTHREAD_COND_INITIALIZER};
    if (sweep.generations < SWEEP_MIN_GENERATIONS || !surround_changes(grid, work)) {
        return false;
    }
    sweep.is_busy = grid->changed.count * 100 >= grid->all.count * world->tuning.busy_percent;
    grid_sort(grid);
    if (find_rows(&sweep, work, &grid->all)) {
        size_t load = grid->changed.count * world->program.cost * sweep.generations;
        run_sweep(world, &sweep, work->pool,
                  load >= world->tuning.split_load ? pool_workers(work->pool) : 1);
    }
    budget_free(sweep.row_starts);
    pthread_mutex_destroy(&sweep.mutex);
    pthread_cond_destroy(&sweep.progress);
    return work_ok(work);
}
