/* Tiles back into Cells, and the bookkeeping that keeps that cheap. */
#include <string.h>

#include "world.h"

int64_t world_count(World *world, int buffer) {
    Grid *grid = &world->grid;
    TileList *uncounted = &grid->uncounted[buffer];
    for (size_t i = 0; i < uncounted->count; i++) {
        Tile *tile = uncounted->tiles[i];
        int population =
            grid->kernel->count(world->program.planes, world_cells(world, tile, buffer));
        world->population[buffer] += population - tile->population[buffer];
        tile->population[buffer] = population;
        tile->listed &= ~(LISTED_UNCOUNTED << buffer);
        list_once(&grid->unread[buffer], tile, LISTED_UNREAD << buffer);
    }
    uncounted->count = 0;
    return world->population[buffer];
}

void world_mark_read(World *world, int buffer) {
    TileList *unread = &world->grid.unread[buffer];
    while (unread->count > 0) {
        unread->tiles[--unread->count]->listed &= ~(LISTED_UNREAD << buffer);
    }
}

/* A tile's place is kept beside it, so that sorting into quadrants stays within one array. */
typedef struct {
    int64_t x, y;
    Tile *tile;
} Patch;

typedef struct {
    const World *world;
    Work *work;
    int buffer;
} Reader;

static bool holds_rows(const Node *tile, const uint64_t *rows, int planes) {
    for (int plane = 0; plane < planes; plane++) {
        if (memcmp(tile_rows(tile, plane), rows + plane * PLANE_WORDS, PLANE_BYTES) != 0) {
            return false;
        }
    }
    return true;
}

static Node *read_tile(const Reader *reader, Tile *tile, const Node *const known[2]) {
    int population = tile->population[reader->buffer];
    if (population == 0) {
        return NULL;
    }
    uint64_t rows[MAX_PLANES * PLANE_WORDS];
    int planes = program_export(&reader->world->program,
                                world_cells(reader->world, tile, reader->buffer), rows);
    for (int i = 0; i < 2; i++) {
        if (cells_population(known[i]) == population && holds_rows(known[i], rows, planes)) {
            return cells_retain(known[i]);
        }
    }
    return tile_create(reader->work, rows, planes);
}

/* Moves the patches before `middle` on one axis to the front, and counts them. */
static size_t partition(Patch *patches, size_t count, bool by_y, int64_t middle) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        Patch patch = patches[i];
        patches[i] = patches[front];
        patches[front] = patch;
        front += (by_y ? patch.y : patch.x) < middle;
    }
    return front;
}

static Node *join_children(Work *work, Node *children[4], const Node *const known[2]) {
    for (int i = 0; i < 2; i++) {
        bool same = true;
        for (int quadrant = 0; same && quadrant < 4; quadrant++) {
            same = children[quadrant] == node_child(known[i], quadrant);
        }
        if (same) {
            for (int quadrant = 0; quadrant < 4; quadrant++) {
                cells_release(children[quadrant]);
            }
            return cells_retain(known[i]);
        }
    }
    return node_create(work, children[0], children[1], children[2], children[3]);
}

/* `known` is this square in the buffer's own snapshot, and then in the other one. */
static Node *patch_node(const Reader *reader, const Node *const known[2], int level, int64_t x,
                        int64_t y, Patch *patches, size_t count) {
    if (count == 0) {
        return cells_retain(known[0]);
    }
    if (level == TILE_LEVEL) {
        return read_tile(reader, patches->tile, known);
    }
    int64_t half = INT64_C(1) << (level - 1);
    size_t north = partition(patches, count, true, y + half);
    size_t starts[] = {0, partition(patches, north, false, x + half), north,
                       north + partition(patches + north, count - north, false, x + half), count};
    Node *children[4];
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        const Node *below[] = {node_child(known[0], quadrant), node_child(known[1], quadrant)};
        children[quadrant] =
            patch_node(reader, below, level - 1, x + quadrant % 2 * half, y + quadrant / 2 * half,
                       patches + starts[quadrant], starts[quadrant + 1] - starts[quadrant]);
    }
    return join_children(reader->work, children, known);
}

static bool is_inside_level(const Tile *tile, int level) {
    int64_t half = INT64_C(1) << (level - 1);
    return tile->x >= -half && tile->x < half && tile->y >= -half && tile->y < half;
}

const Node *world_snapshot_tile(const World *world, const Tile *tile, int buffer) {
    return cells_node_at(world->snapshots[buffer], TILE_LEVEL, tile->x, tile->y);
}

static Cells *patch_snapshot(const Reader *reader, Patch *patches, size_t count, int level) {
    const Cells *snapshots[] = {reader->world->snapshots[reader->buffer],
                                reader->world->snapshots[!reader->buffer]};
    level = world_level_of(snapshots[0], world_level_of(snapshots[1], level));
    Node *roots[] = {cells_to_node(reader->work, snapshots[0], level),
                     cells_to_node(reader->work, snapshots[1], level)};
    int64_t corner = -(INT64_C(1) << (level - 1));
    Node *root =
        patch_node(reader, (const Node *const *)roots, level, corner, corner, patches, count);
    Cells *cells;
    if (root == roots[0] || root == roots[1]) {
        cells = cells_retain(snapshots[root != roots[0]]);
        cells_release(root);
    } else {
        cells = cells_from_node(reader->work, root);
    }
    cells_release(roots[0]);
    cells_release(roots[1]);
    return cells;
}

bool world_snapshot(World *world, Work *work, int buffer) {
    world_count(world, buffer);
    TileList *unread = &world->grid.unread[buffer];
    if (unread->count == 0) {
        return work_ok(work);
    }
    Patch *patches = work_alloc(work, unread->count * sizeof(Patch));
    if (!patches) {
        return false;
    }
    int level = TILE_LEVEL + 1;
    for (size_t i = 0; i < unread->count; i++) {
        Tile *tile = unread->tiles[i];
        patches[i] = (Patch){tile->x, tile->y, tile};
        while (!is_inside_level(tile, level)) {
            level++;
        }
    }
    Cells *cells = patch_snapshot(&(Reader){world, work, buffer}, patches, unread->count, level);
    budget_free(patches);
    if (!work_ok(work)) {
        cells_release(cells);
        return false;
    }
    cells_replace(&world->snapshots[buffer], cells);
    world_mark_read(world, buffer);
    return true;
}

static bool is_unused(const World *world, const Tile *tile) {
    for (int buffer = 0; buffer < 2; buffer++) {
        if (tile->changes[buffer] || tile->population[buffer] ||
            ((tile->listed & LISTED_UNREAD << buffer) &&
             world_snapshot_tile(world, tile, buffer))) {
            return false;
        }
    }
    return true;
}

void world_tidy(World *world) {
    Grid *grid = &world->grid;
    world_count(world, 0);
    world_count(world, 1);
    for (size_t i = 0; i < grid->all.count; i++) {
        grid->all.tiles[i]->doomed = is_unused(world, grid->all.tiles[i]);
    }
    grid_drop_doomed(grid);
}
