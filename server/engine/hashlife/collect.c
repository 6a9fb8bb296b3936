/*
 * Collection marks and compacts. It needs no memory: each index, which has to be rebuilt anyway,
 * holds first its items' marks and then their new places.
 */
#include "forest.h"

typedef struct {
    const Forest *forest;
    uint32_t branches, leaves; /* how many are marked */
    bool can_grow;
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
}

static void mark_with_result(Marker *marker, Id id) {
    mark(marker, id);
    if (!(id & LEAF_FLAG)) {
        mark(marker, forest_branch(marker->forest, id)->result & ID_MASK);
    }
}

static bool has_room(const Marker *marker) {
    return marker->can_grow || (marker->branches < marker->forest->branches.capacity / 8 * 5 &&
                                marker->leaves < marker->forest->leaves.capacity / 8 * 5);
}

/* After the roots come the results that were reused, and then those of the squares kept so far.
 * Each go from the newest down, while there is room. */
static void mark_all(const Forest *forest, const Id *roots, size_t count) {
    memset(forest->branches.slots, 0, forest->branches.count * sizeof(uint32_t));
    memset(forest->leaves.slots, 0, forest->leaves.count * sizeof(uint32_t));
    size_t doubled = 2 * forest_bytes(forest);
    Marker marker = {forest, 0, 0,
                     doubled <= FOREST_MAX_BYTES &&
                         doubled <= budget_available(forest->work->budget)};
    for (size_t i = 0; i < count; i++) {
        mark_with_result(&marker, roots[i]);
    }
    for (Id id = forest->branches.count - 1; id > 0 && has_room(&marker); id--) {
        if (forest_branch(forest, id)->result & RESULT_REUSED) {
            mark_with_result(&marker, id);
        }
    }
    for (Id id = forest->branches.count - 1; id > 0 && has_room(&marker); id--) {
        if (*mark_of(forest, id)) {
            mark_with_result(&marker, id);
        }
    }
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
    mark_all(forest, roots, count);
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
