#include "suite.h"

#include <stdlib.h>

enum {
    TEST_TIMEOUT_SECONDS = 300
};

static Budget *test_budget;

Work test_work(void) {
    return (Work){.budget = test_budget};
}

static void open_budget(void) {
    test_budget = budget_create(NULL, SIZE_MAX);
}

static void close_budget(void) {
    ck_assert_msg(budget_used(test_budget) == 0, "%zu bytes leaked", budget_used(test_budget));
    budget_close(test_budget);
}

int main(int count, char **arguments) {
    (void)count;
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TEST_TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, open_budget, close_budget);
    add_tests(tests);

    Suite *suite = suite_create(arguments[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
