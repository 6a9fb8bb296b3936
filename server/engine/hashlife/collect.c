/*
 * Collection marks and compacts. It needs no memory: each index, which has to be rebuilt anyway,
 * holds first its items' marks and then their new places.
 */
#include "forest.h"

/* What to keep besides the roots and their own results, from the most to the least. */
typedef enum {
    KEEP_REUSED,
    KEEP_RESULTS,
    KEEP_NOTHING
} Keep;

typedef struct {
    const Forest *forest;
    Keep keep;
    uint32_t branches, leaves; /* how many are marked */
} Marker;

static uint32_t *mark_of(const Forest *forest, Id id) {
    return (id & LEAF_FLAG ? forest->leaves : forest->branches).slots + (id & PLACE_MASK);
}

/* The rest of a question's children are plain numbers. */
static int linked_children(const Branch *branch) {
    return branch->quad.child[3] & QUESTION_FLAG ? 1 : 4;
}

static void mark(Marker *marker, Id id) {
    uint32_t *marked = mark_of(marker->forest, id);
    if (id == EMPTY || *marked) {
        return;
    }
    *marked = 1;
    if (id & LEAF_FLAG) {
        marker->leaves++;
        return;
    }
    marker->branches++;
    const Branch *branch = forest_branch(marker->forest, id);
    for (int i = 0; i < linked_children(branch); i++) {
        mark(marker, branch->quad.child[i]);
    }
    if (marker->keep != KEEP_NOTHING) {
        mark(marker, branch->result & ID_MASK);
    }
}

/* Returns whether what it marked leaves both shelves half empty. */
static bool mark_all(const Forest *forest, Keep keep, const Id *roots, size_t count) {
    memset(forest->branches.slots, 0, forest->branches.count * sizeof(uint32_t));
    memset(forest->leaves.slots, 0, forest->leaves.count * sizeof(uint32_t));
    Marker marker = {forest, keep, 0, 0};
    for (size_t i = 0; i < count; i++) {
        mark(&marker, roots[i]);
        if (!(roots[i] & LEAF_FLAG)) {
            mark(&marker, forest_branch(forest, roots[i])->result & ID_MASK);
        }
    }
    for (Id id = 1; keep == KEEP_REUSED && id < forest->branches.count; id++) {
        if (forest_branch(forest, id)->result & RESULT_REUSED) {
            mark(&marker, id);
        }
    }
    return marker.branches <= forest->branches.capacity / 2 &&
           marker.leaves <= forest->leaves.capacity / 2;
}

static void compact(Shelf *shelf, Id flag) {
    uint32_t kept = 1;
    for (uint32_t place = 1; place < shelf->count; place++) {
        if (shelf->slots[place]) {
            memmove((char *)shelf->items + kept * shelf->item_size,
                    (char *)shelf->items + place * shelf->item_size, shelf->item_size);
            shelf->slots[place] = flag | kept++;
        }
    }
    shelf->count = kept;
}

static void relink(const Forest *forest, Branch *branch) {
    for (int i = 0; i < linked_children(branch); i++) {
        branch->quad.child[i] = *mark_of(forest, branch->quad.child[i]);
    }
    Id old = branch->result & ID_MASK, moved = *mark_of(forest, old);
    bool known = (branch->result & RESULT_KNOWN) && (moved != EMPTY || old == EMPTY);
    branch->result = known ? RESULT_KNOWN | moved : 0;
}

/* A crowded shelf would be collected again and again for little gain. */
static bool reopen(Forest *forest, Shelf *shelf) {
    if (shelf->count > shelf->capacity / 4 * 3 && forest_grow(forest, shelf, SIZE_MAX)) {
        return true;
    }
    forest_reindex(forest, shelf);
    return shelf->count <= shelf->capacity / 8 * 7 || work_fail_memory(forest->work);
}

bool forest_collect(Forest *forest, Id *roots, size_t count) {
    /* A forest that only chose not to grow can keep all that is of use, and grow for it. */
    size_t bytes = forest_bytes(forest);
    bool can_double =
        2 * bytes <= FOREST_MAX_BYTES && 2 * bytes <= budget_available(forest->work->budget);
    for (Keep keep = KEEP_REUSED; keep <= KEEP_NOTHING; keep++) {
        if (mark_all(forest, keep, roots, count) || can_double) {
            break;
        }
    }
    compact(&forest->branches, 0);
    compact(&forest->leaves, LEAF_FLAG);
    for (Id id = 1; id < forest->branches.count; id++) {
        relink(forest, forest_branch(forest, id));
    }
    for (size_t i = 0; i < count; i++) {
        roots[i] = *mark_of(forest, roots[i]);
    }
    forest->stalled = false;
    forest->may_grow = true;
    bool branches_fit = reopen(forest, &forest->branches);
    return reopen(forest, &forest->leaves) && branches_fit;
}
