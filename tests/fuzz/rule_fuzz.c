#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "lifed/rule.h"

static bool same_table(const RuleTable *a, const RuleTable *b) {
    return memcmp(a->bits, b->bits, sizeof a->bits) == 0 && !rule_table_get(a, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Work work = fuzz_begin();
    char *text = strndup((const char *)data, size);
    Rule rule;
    Board board;
    if (rule_parse(&work, text, &rule, &board)) {
        char suffix[BOARD_SUFFIX_SIZE];
        char canonical[RULE_TEXT_SIZE];
        board_format_suffix(&board, suffix);
        snprintf(canonical, sizeof canonical, "%s%s", rule.name, suffix);
        Rule again;
        Board board_again;
        fuzz_require(rule_parse(&work, canonical, &again, &board_again) &&
                         rule_equal(&rule, &again) && board_equal(&board, &board_again) &&
                         same_table(&rule.tables[0], &again.tables[0]) &&
                         same_table(&rule.tables[1], &again.tables[1]),
                     "the canonical name gives the same rule and board");
    }
    free(text);
    fuzz_end(&work);
    return 0;
}
