/* Picks the notation that a rule is written in, and turns its draft into the stepping tables. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "rule_parts.h"

static const char DIGITS[] = "0123456789";
static const char HISTORY[] = "History";
static const char SAGA[] = "Saga";

unsigned neighbourhood_mask(Neighbourhood neighbourhood) {
    unsigned sides = BLOCK_N | BLOCK_W | BLOCK_E | BLOCK_S;
    switch (neighbourhood) {
    case NEIGHBOURHOOD_VON_NEUMANN:
        return sides;
    case NEIGHBOURHOOD_HEXAGONAL:
        return sides | BLOCK_NW | BLOCK_SE;
    default:
        return sides | BLOCK_NW | BLOCK_SE | BLOCK_NE | BLOCK_SW;
    }
}

bool rule_equal(const Rule *a, const Rule *b) {
    return strcmp(a->name, b->name) == 0;
}

Board rule_default_board(const Rule *rule, const Board *current) {
    if (rule->is_saga && !board_is_finite(current)) {
        return (Board){
            .edges = EDGES_DEAD, .width = SAGA_DEFAULT_SIDE, .height = SAGA_DEFAULT_SIDE};
    }
    return *current;
}

bool rule_refuse(Work *work, const char *text, const char *format, ...) {
    Error reason;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&reason, ERROR_BAD_RULE, format, arguments);
    va_end(arguments);
    return work_fail(work, ERROR_BAD_RULE, "The rule \"%.120s\" %s.", text, reason.message);
}

bool rule_read_states(Work *work, const char *text, const char *digits, int *states) {
    long count = digits[strspn(digits, DIGITS)] ? 0 : strtol(digits, NULL, 10);
    if (count < 2 || count > RULE_MAX_STATES) {
        return rule_refuse(work, text,
                           "has \"%.20s\" where a number of states from 2 to %d belongs", digits,
                           RULE_MAX_STATES);
    }
    *states = (int)count;
    return true;
}

static void find_counts(RuleTable *table, Neighbourhood neighbourhood) {
    unsigned lives[2] = {0};
    unsigned dies[2] = {0};
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        unsigned *outcome = rule_table_get(table, block) ? lives : dies;
        outcome[(block & BLOCK_CENTRE) != 0] |=
            1U << __builtin_popcount(block & neighbourhood_mask(neighbourhood));
    }
    table->counting = !(lives[0] & dies[0]) && !(lives[1] & dies[1]);
    table->birth = table->counting ? lives[0] : 0;
    table->survival = table->counting ? lives[1] : 0;
}

/* The table for stored cells that are the complement of the true ones before or after a step. */
static RuleTable stored_table(const Draft *draft, bool inverted_before, bool inverted_after) {
    RuleTable table = {0};
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        unsigned true_block = inverted_before ? BLOCK_COUNT - 1 - block : block;
        if (rule_table_get(&draft->table, true_block) != inverted_after) {
            rule_table_set(&table, block);
        }
    }
    find_counts(&table, draft->neighbourhood);
    return table;
}

static bool finish(Work *work, const char *text, const Draft *draft, Rule *rule) {
    rule->states = draft->states;
    rule->neighbourhood = draft->neighbourhood;
    rule->has_b0 = rule_table_get(&draft->table, 0);
    if (rule->has_b0 && rule->states > 2) {
        return rule_refuse(work, text, "has B0, which is supported only with two states");
    }
    bool inverted_on_odd = rule->has_b0;
    bool inverted_on_even = rule->has_b0 && rule_table_get(&draft->table, BLOCK_COUNT - 1);
    rule->tables[0] = stored_table(draft, inverted_on_even, inverted_on_odd);
    rule->tables[1] = stored_table(draft, inverted_on_odd, inverted_on_even);
    return true;
}

static bool read_saga(Work *work, const char *text, Rule *rule) {
    uint8_t numbers[] = {3, 2, 3, 3};
    const char *at = text + strlen(SAGA);
    size_t count = 0;
    for (; count < COUNT_OF(numbers) && at[0] == '/' && at[1] >= '0' && at[1] <= '8'; at += 2) {
        numbers[count++] = at[1] - '0';
    }
    if (*at || (count != 0 && count != COUNT_OF(numbers))) {
        return rule_refuse(work, text, "should have four numbers from 0 to 8, as in Saga/3/2/3/3");
    }
    rule->states = 3;
    rule->is_saga = true;
    rule->saga = (SagaNumbers){numbers[0], numbers[1], numbers[2], numbers[3]};
    snprintf(rule->name, sizeof rule->name, "%s/%d/%d/%d/%d", SAGA, numbers[0], numbers[1],
             numbers[2], numbers[3]);
    return true;
}

static bool refuse_unsupported(Work *work, const char *text) {
    char first = (char)toupper((unsigned char)text[0]);
    size_t digits = first ? strspn(text + 1, DIGITS) : 0;
    if (((first == 'R' && digits) || isdigit((unsigned char)first)) && text[1 + digits] == ',') {
        return rule_refuse(work, text, "is a Larger than Life rule, and those are not supported");
    }
    if (first == 'W' && digits && !text[1 + digits]) {
        return rule_refuse(work, text, "is a one-dimensional rule, and those are not supported");
    }
    return rule_refuse(work, text,
                       "is unknown. Rule tables are not supported; write a rule such as B3/S23 or "
                       "345/2/4, or a common name such as HighLife");
}

static bool read_notation(Work *work, const char *text, Rule *rule) {
    const char *named = rule_by_common_name(text);
    const char *notation = named ? named : text;
    Draft draft;
    if (strncasecmp(text, SAGA, strlen(SAGA)) == 0 && !isalpha((unsigned char)text[strlen(SAGA)])) {
        return read_saga(work, text, rule);
    }
    if (rule_looks_like_map(notation)) {
        return rule_read_map(work, notation, &draft, rule->name) &&
               finish(work, text, &draft, rule);
    }
    if (rule_looks_like_lists(notation)) {
        return rule_read_lists(work, notation, &draft, rule->name) &&
               finish(work, text, &draft, rule);
    }
    return refuse_unsupported(work, text);
}

static bool copy_without_spaces(const char *text, char copy[RULE_TEXT_SIZE]) {
    size_t length = 0;
    for (; *text && length < RULE_TEXT_SIZE - 1; text++) {
        if (!isspace((unsigned char)*text)) {
            copy[length++] = *text;
        }
    }
    copy[length] = '\0';
    return !*text;
}

/* The length of what comes before the board and before "History". */
static size_t base_length(const char *text) {
    size_t length = strcspn(text, ":");
    size_t tail = strlen(HISTORY);
    bool history = length > tail && strncasecmp(text + length - tail, HISTORY, tail) == 0;
    return history ? length - tail : length;
}

bool rule_text_is_history(const char *text) {
    char copy[RULE_TEXT_SIZE];
    return copy_without_spaces(text, copy) && base_length(copy) < strcspn(copy, ":");
}

bool rule_parse(Work *work, const char *text, Rule *rule, Board *board) {
    char whole[RULE_TEXT_SIZE];
    if (!copy_without_spaces(text, whole)) {
        return rule_refuse(work, text, "is too long");
    }
    char base[RULE_TEXT_SIZE] = {0};
    memcpy(base, whole, base_length(whole));
    if (!*base) {
        return rule_refuse(work, text, "is empty; Life is B3/S23");
    }
    Rule parsed = {0};
    Board stated = {0};
    const char *colon = strchr(whole, ':');
    if (!read_notation(work, base, &parsed)) {
        return false;
    }
    if (parsed.states > 2 && rule_text_is_history(whole)) {
        return rule_refuse(work, whole, "has History, which goes only with two states");
    }
    if (colon && !board) {
        return rule_refuse(work, whole, "has a board suffix, which does not belong here");
    }
    if (colon && !board_parse_suffix(work, whole, colon + 1, &stated)) {
        return false;
    }
    if (colon && parsed.is_saga && !board_is_finite(&stated)) {
        return rule_refuse(work, whole, "needs a board that ends in both directions");
    }
    *rule = parsed;
    if (board) {
        *board = stated;
    }
    return true;
}

Rule rule_life(void) {
    Work unfailing = {0};
    Rule rule = {0};
    read_notation(&unfailing, "B3/S23", &rule);
    return rule;
}
