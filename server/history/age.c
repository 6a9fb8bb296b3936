#include <inttypes.h>

#include "lifed/clock.h"
#include "lifed/player.h"

struct AgeSearch {
    Player *player;
    Position end;
    int64_t start, generation; /* the first to look at, and the next */
    Cells *survivors;
};

AgeSearch *age_search_create(Work *work, const History *history, Position position,
                             int64_t min_age) {
    int64_t start = position.generation - min_age + 1;
    HistorySummary summary = history_summary(history, position);
    const Entry *oldest = history_entries(history)[0];
    if (start < summary.first && oldest->run == summary.run && !oldest->restart) {
        work_fail(work, ERROR_INVALID,
                  "History now starts at generation %" PRId64
                  ", so it tells ages only up to %" PRId64 ".",
                  summary.first, position.generation - summary.first + 1);
        error_blame(&work->error, "min_age");
    }
    AgeSearch *search = work_alloc(work, sizeof *search);
    if (!search) {
        return NULL;
    }
    /* No cell is older than its run. */
    start = start < summary.first ? position.generation : start;
    const Entry *anchor = history_anchor(history, position);
    *search = (AgeSearch){player_create(work, ENGINE_AUTO, entry_position(anchor), anchor->anchor),
                          position, start, start, NULL};
    if (!search->player) {
        age_search_destroy(search);
        return NULL;
    }
    return search;
}

void age_search_destroy(AgeSearch *search) {
    if (search) {
        player_destroy(search->player);
        cells_release(search->survivors);
        budget_free(search);
    }
}

bool age_search_run(AgeSearch *search, Work *work, History *history, int64_t yield_at) {
    while (search->generation < search->end.generation) {
        Position target = history_locate(history, search->end, search->generation);
        if (clock_now() >= yield_at ||
            !player_move(search->player, work, history, target, yield_at) ||
            !player_show(search->player, work, history)) {
            return false;
        }
        const State *state = player_state(search->player);
        Cells *kept = cells_intersect(
            work, search->generation == search->start ? state->now : search->survivors, state->now);
        cells_replace(&search->survivors, cells_intersect(work, kept, state->before));
        cells_release(kept);
        search->generation = search->survivors ? search->generation + 1 : search->end.generation;
    }
    return work_ok(work);
}

int64_t age_search_generation(const AgeSearch *search) {
    return search->generation;
}

const Cells *age_search_result(const AgeSearch *search) {
    return search->survivors;
}
