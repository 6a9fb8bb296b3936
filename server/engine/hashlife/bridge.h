/*
 * Turns Cells into squares of the forest and back, at a cost that follows the distinct nodes. It
 * remembers the pairs that it made, so an edit imports only what it changed, and one export
 * shares its nodes with the last.
 */
#pragma once

#include "evolve.h"
#include "lifed/map.h"

typedef struct {
    Map ids, nodes; /* from a Node to its Id, and back */
    Node **held;    /* a reference to each Node in them */
    size_t count, capacity;
    size_t in_use; /* how many pairs the last world needed, when that was last counted */
    Root last;     /* the world that last crossed, which a collection must keep */
    Cells *last_cells;
} Bridge;

#define BRIDGE_EMPTY ((Bridge){.ids.key_words = 1, .nodes.key_words = 1})

/* Leaves it as BRIDGE_EMPTY. */
void bridge_free(Bridge *bridge);
/* Drops the pairs, as a collection requires. Those of the last world come back when next needed. */
void bridge_forget(Bridge *bridge);

/* Returns false on a failed Work or a stalled forest. */
bool bridge_import(Bridge *bridge, Forest *forest, const Cells *cells, Root *root);
Cells *bridge_export(Bridge *bridge, const Forest *forest, Root root);
