/*
 * A rule is a plain value. Every family but the Saga comes down to one table from a cell's 3 x 3
 * block of state-1 cells to whether the centre is state 1 next. With more than two states, a
 * state-1 cell that the table drops goes to 2, counts up, and ends at 0; only 0 can be born.
 */
#pragma once

#include <string.h>

#include "lifed/board.h"

typedef enum {
    NEIGHBOURHOOD_MOORE,
    NEIGHBOURHOOD_HEXAGONAL,
    NEIGHBOURHOOD_VON_NEUMANN
} Neighbourhood;

/* The bits of an index into a table. */
enum {
    BLOCK_SE = 1 << 0,
    BLOCK_S = 1 << 1,
    BLOCK_SW = 1 << 2,
    BLOCK_E = 1 << 3,
    BLOCK_CENTRE = 1 << 4,
    BLOCK_W = 1 << 5,
    BLOCK_NE = 1 << 6,
    BLOCK_N = 1 << 7,
    BLOCK_NW = 1 << 8,
    BLOCK_COUNT = 512,
};

typedef struct {
    uint64_t bits[BLOCK_COUNT / 64];
    /* Whether only the number of live neighbours matters. Then bit n of these is for n of them. */
    bool counting;
    uint16_t birth, survival;
} RuleTable;

static inline bool rule_table_get(const RuleTable *table, unsigned block) {
    return (table->bits[block / 64] >> (block % 64)) & 1;
}

enum {
    SAGA_WHITE,
    SAGA_BLUE,
    SAGA_PINK
};
enum {
    SAGA_DEFAULT_SIDE = 50,
    RULE_NAME_SIZE = 160,
    RULE_TEXT_SIZE = 256, /* holds any spelling, with its board */
    RULE_MAX_STATES = 256
};

/* Neighbour counts from 0 to 8. With white_to_blue at 0, empty space comes alive. */
typedef struct {
    uint8_t white_to_blue, blue_to_white, blue_to_pink, pink_to_blue;
} SagaNumbers;

typedef struct {
    char name[RULE_NAME_SIZE]; /* canonical, without a board; parsing it gives this rule */
    int states;
    Neighbourhood neighbourhood;
    bool has_b0;
    /* What to apply to the stored cells when leaving an even and an odd generation. B0 is folded
     * in as Golly does it, so neither table gives birth in empty space. Otherwise they are equal.
     */
    RuleTable tables[2];
    bool is_saga; /* three states, stepped by `saga` and not by the tables; needs a finite board */
    SagaNumbers saga;
} Rule;

/* B3/S23. */
Rule rule_life(void);
bool rule_equal(const Rule *a, const Rule *b);
/* Whether its two tables differ. Every period is then even. */
static inline bool rule_alternates(const Rule *rule) {
    return memcmp(rule->tables[0].bits, rule->tables[1].bits, sizeof rule->tables->bits) != 0;
}
/* The BLOCK_ bits of the cells that count as neighbours. */
unsigned neighbourhood_mask(Neighbourhood neighbourhood);

/* Reads any accepted spelling, or fails with ERROR_BAD_RULE. `*board` becomes the normalised
 * board that a suffix states, or the plane without one. A NULL `board` refuses a suffix. */
bool rule_parse(Work *work, const char *text, Rule *rule, Board *board);
/* Whether it ends in "History", as LifeHistory does. It parses as the rule before that word, but
 * a file under it has seven states, of which the odd ones are alive. */
bool rule_text_is_history(const char *text);

/* The board to use under `rule` when none is stated: `current`, unless the rule cannot run there.
 */
Board rule_default_board(const Rule *rule, const Board *current);
