#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lifed/analysis.h"
#include "lifed/engine.h"
#include "lifed/library.h"
#include "support/reading.h"
#include "support/suite.h"

/* Whether the claim is `form` with a number for each '#'. Numbers may have commas. */
static bool claims(const char *claim, const char *form, int64_t numbers[3]) {
    memset(numbers, 0, 3 * sizeof *numbers);
    for (; *form; form++) {
        char *end = NULL;
        if (*form != '#') {
            if (*form != *claim++) {
                return false;
            }
            continue;
        }
        *numbers = strtoll(claim, &end, 10);
        while (end[0] == ',' && end[1] != ' ') {
            *numbers = *numbers * 1000 + strtoll(end + 1, &end, 10);
        }
        claim = end;
        numbers++;
    }
    return !*claim;
}

static bool has_fate(const State *state, Fate expected) {
    Work work = test_work();
    Fate fate;
    analysis_fate(&work, state, 2 * expected.from + 2000, &fate);
    assert_ok(&work);
    return fate.kind == expected.kind && fate.from == expected.from &&
           (!expected.period || fate.period == expected.period) &&
           (fate.kind != FATE_SPACESHIP || (fate.dx == expected.dx && fate.dy == expected.dy));
}

static int64_t population_after(State *state, int64_t generations) {
    Work work = test_work();
    if (generations) {
        engine_run(&work, ENGINE_TILES, state, generations);
    }
    assert_ok(&work);
    return (int64_t)cells_population(state->now);
}

static bool gains(State *state, int64_t cells, int64_t period, int64_t from) {
    int64_t start = population_after(state, from);
    return population_after(state, period) == start + cells &&
           population_after(state, 7 * period) == start + 8 * cells;
}

static bool holds(const char *claim, State *state) {
    int64_t n[3];
    if (claims(claim, "It never changes.", n)) {
        return has_fate(state, (Fate){.kind = FATE_STILL});
    }
    if (claims(claim, "It repeats every # generations.", n) ||
        claims(claim, "It repeats every # generations from generation #.", n)) {
        return has_fate(state, (Fate){.kind = FATE_OSCILLATOR, .period = n[0], .from = n[1]});
    }
    if (claims(claim, "It moves by (#, #) every # generations.", n) ||
        claims(claim, "It moves by (#, #) every generation.", n)) {
        return has_fate(
            state, (Fate){.kind = FATE_SPACESHIP, .dx = n[0], .dy = n[1], .period = n[2] + !n[2]});
    }
    if (claims(claim, "It dies out at generation #.", n)) {
        return has_fate(state, (Fate){.kind = FATE_DIES, .from = n[0]});
    }
    if (claims(claim, "It settles at generation # with # cells.", n)) {
        return (has_fate(state, (Fate){.kind = FATE_SETTLES, .from = n[0]}) ||
                has_fate(state, (Fate){.kind = FATE_OSCILLATOR, .from = n[0]}) ||
                has_fate(state, (Fate){.kind = FATE_STILL, .from = n[0]})) &&
               population_after(state, n[0]) == n[1];
    }
    if (claims(claim, "It gains # cells every # generations.", n) ||
        claims(claim, "It gains # cells every # generations from generation #.", n)) {
        return gains(state, n[0], n[1], n[2]);
    }
    return claims(claim, "It has # cells at generation #.", n) &&
           population_after(state, n[1]) == n[0];
}

/* The last comment line of each file is its claim. */
START_TEST(every_pattern_does_what_it_claims) {
    Work work = test_work();
    Library *library = library_open(&work, NULL);
    assert_ok(&work);
    ck_assert_uint_ge(library_count(library), 60);
    for (size_t i = 0; i < library_count(library); i++) {
        const LibraryEntry *entry = library_at(library, i);
        const char *claim = strrchr(notes_comments(entry->pattern.notes), '\n');
        State state;
        ck_assert(pattern_to_state(&work, &entry->pattern, &(Board){0}, &state));
        ck_assert_msg(claim && holds(claim + 1, &state), "%s: %s", entry->name, claim);
        ck_assert_msg(entry->pattern.box.width <= 256 && entry->pattern.box.height <= 160,
                      "%s should fit the first session's board", entry->name);
        state_release(&state);
    }
    library_close(library);
}
END_TEST

START_TEST(the_documented_names_are_there) {
    static const char *const NAMES[] = {"glider", "r-pentomino", "acorn", "pulsar",
                                        "gosper-glider-gun"};
    Work work = test_work();
    Library *library = library_open(&work, NULL);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ck_assert_msg(library_find(library, NAMES[i]), "%s", NAMES[i]);
    }
    const LibraryEntry *glider = library_find(library, "glider");
    assert_cells(glider->pattern.cells, GLIDER, "the library");
    ck_assert_str_eq(glider->kind, "spaceships");
    ck_assert_str_eq(glider->title, "Glider");
    ck_assert_ptr_null(library_find(library, "spaceships/glider"));
    library_close(library);
}
END_TEST

static const TextCase OWN_FILES[] = {
    {"My Ships/", NULL},
    {"My Ships/Tiny Ship (v2).cells", "!Name: Tiny\n!One\n!two\n.O\n..O\nOOO\n"},
    {"block.rle", "3o!"},
    {"block.txt", "o!"},
    {"broken.rle", "<html>"},
    {".hidden.rle", "o!"},
};

static void lay_out_files(const char *folder, bool present) {
    for (size_t i = 0; i < COUNT_OF(OWN_FILES); i++) {
        const TextCase *file = &OWN_FILES[present ? i : COUNT_OF(OWN_FILES) - 1 - i];
        char path[256];
        snprintf(path, sizeof path, "%s/%s", folder, file->text);
        if (!present) {
            ck_assert_int_eq(remove(path), 0);
        } else if (!file->expected) {
            ck_assert_int_eq(mkdir(path, 0700), 0);
        } else {
            FILE *stream = fopen(path, "w");
            ck_assert(stream && fputs(file->expected, stream) >= 0 && fclose(stream) == 0);
        }
    }
}

START_TEST(a_users_folder_adds_to_the_library_and_bad_files_are_left_out) {
    Work work = test_work();
    char folder[] = "/tmp/lifed-patterns-XXXXXX";
    ck_assert(mkdtemp(folder));
    lay_out_files(folder, true);
    Library *plain = library_open(&work, NULL);
    Library *library = library_open(&work, folder);
    lay_out_files(folder, false);
    remove(folder);
    assert_ok(&work);

    ck_assert_uint_eq(library_count(library), library_count(plain) + 1);
    const LibraryEntry *ship = library_find(library, "tiny-ship-v2");
    assert_cells(ship->pattern.cells, GLIDER, "the user's ship");
    ck_assert_str_eq(ship->kind, "my-ships");
    ck_assert_str_eq(ship->title, "Tiny");
    ck_assert_str_eq(ship->description, "One two");
    const LibraryEntry *block = library_find(library, "block");
    assert_cells(block->pattern.cells, "0,0 1,0 2,0", "the user's block");
    ck_assert_str_eq(block->kind, "own");
    library_close(plain);
    library_close(library);

    ck_assert_ptr_null(library_open(&work, folder));
    ck_assert(strstr(work.error.message, folder));
}
END_TEST

START_TEST(a_failed_allocation_gives_no_library_and_leaks_nothing) {
    for (int64_t count = 0; count < 60; count++) {
        Work work = test_work();
        budget_fail_after(work.budget, count);
        ck_assert_ptr_null(library_open(&work, NULL));
        ck_assert(work.error.code == ERROR_MEMORY && budget_used(work.budget) == 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_pattern_does_what_it_claims);
    tcase_add_test(tests, the_documented_names_are_there);
    tcase_add_test(tests, a_users_folder_adds_to_the_library_and_bad_files_are_left_out);
    tcase_add_test(tests, a_failed_allocation_gives_no_library_and_leaks_nothing);
}
