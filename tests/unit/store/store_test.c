#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

#include "lifed/store.h"
#include "support/disk.h"
#include "support/rig.h"

static int64_t query(const Rig *rig, const char *sql) {
    char path[128];
    sqlite3 *database;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open(rig_database(rig, path), &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    int64_t number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    ck_assert_int_eq(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(database);
    return number;
}

static void add_soup(Rig *rig, const char *id, int64_t side) {
    Work work = test_work();
    Session *session =
        rig_session(rig, id, (Board){0}, cells_random(&work, (Region){0, 0, side, side}, 0.5, 1));
    run_command(session, .kind = COMMAND_STEP, .generations = 1);
    run_command(session, .kind = COMMAND_ERASE, .has_region = true, .region = {0, 0, 9, 9});
    session_release(session);
}

static void assert_refused(const Rig *rig, const char *words) {
    Work work = test_work();
    ck_assert_ptr_null(store_open(&work, rig->folder));
    ck_assert_msg(strstr(work.error.message, words), "%s", work.error.message);
}

START_TEST(a_folder_in_use_or_from_a_newer_release_is_refused) {
    Rig rig = {0};
    rig_open(&rig, true);
    assert_refused(&rig, "Another lifed");
    rig_stop(&rig);
    query(&rig, "PRAGMA user_version = 9999");
    assert_refused(&rig, "version 9999");
    ck_assert_int_eq(query(&rig, "PRAGMA user_version"), 9999);
    query(&rig, "PRAGMA application_id = 1");
    assert_refused(&rig, "another program");
    rig_close(&rig);
}
END_TEST

static const char *const DAMAGE[] = {
    "UPDATE sessions SET record = substr(record, 2) WHERE key = 1",
    "UPDATE parts SET bytes = zeroblob(40) WHERE value = (SELECT max(value) FROM items WHERE "
    "session = 1)",
    "DELETE FROM parts WHERE value = (SELECT min(value) FROM items WHERE session = 1)",
    "DELETE FROM items WHERE session = 1 AND kind = 1 AND entry = 0",
    "DELETE FROM items WHERE session = 1 AND kind = 1 AND entry > 0",
};

START_TEST(a_damaged_session_is_set_aside_and_the_others_load) {
    Rig rig = {0};
    rig_open(&rig, true);
    add_soup(&rig, "damaged", 50);
    add_soup(&rig, "sound", 50);
    rig_stop(&rig);
    query(&rig, DAMAGE[_i]);
    const char *count = "SELECT count(*) FROM items JOIN sessions ON key = session JOIN parts "
                        "USING (value) WHERE key = 1";
    int64_t rows = query(&rig, count);

    rig_start(&rig);
    ck_assert_ptr_null(registry_find(rig.registry, "damaged"));
    ck_assert_uint_eq(registry_counts(rig.registry).sessions, 1);
    ck_assert(!registry_is_new(rig.registry));
    add_soup(&rig, "damaged", 20);
    rig_stop(&rig);
    ck_assert(rows > 0 && query(&rig, count) == rows);
    rig_close(&rig);
}
END_TEST

START_TEST(a_large_world_comes_back_whole_and_leaves_no_rows_when_deleted) {
    Rig rig = {0};
    rig_open(&rig, true);
    add_soup(&rig, "large", 3200);
    Session *session = registry_find(rig.registry, "large");
    const Snapshot *before = session_snapshot(session);
    session_release(session);
    rig_stop(&rig);
    ck_assert_int_gt(query(&rig, "SELECT max(start) FROM parts"), 0);

    rig_start(&rig);
    Work work = test_work();
    session = registry_find(rig.registry, "large");
    const Snapshot *after = await_snapshot(session, is_at_rest);
    assert_same_session(before, after);
    snapshot_release(before);
    snapshot_release(after);
    ck_assert(registry_delete(rig.registry, &work, session));
    session_release(session);
    rig_stop(&rig);
    ck_assert_int_eq(
        query(&rig, "SELECT (SELECT count(*) FROM parts) + (SELECT count(*) FROM items)"), 0);
    rig_close(&rig);
}
END_TEST

START_TEST(a_session_keeps_only_a_few_checkpoints_and_always_its_newest) {
    Rig rig = {0};
    rig_open(&rig, true);
    add_soup(&rig, "s", 10);
    rig_stop(&rig);
    Work work = test_work();
    Store *store = store_open(&work, rig.folder);
    for (int64_t i = 1; i <= 64; i++) {
        State state = {.generation = i, .rule = rule_life()};
        store_add_checkpoint(store, &work, 1, (Position){2, i}, &state, i * 1000);
        store_add_checkpoint(store, &work, 77, (Position){2, i}, &state, i * 1000);
    }
    store_close(store);
    assert_ok(&work);
    ck_assert_int_eq(query(&rig, "SELECT count(*) FROM items WHERE kind = 2"), 8);
    ck_assert_int_eq(query(&rig, "SELECT max(generation) FROM items WHERE kind = 2"), 64);
    ck_assert_int_le(query(&rig, "SELECT min(generation) FROM items WHERE kind = 2"), 16);
    rig_close(&rig);
}
END_TEST

START_TEST(the_owners_token_is_kept_where_only_its_user_can_read_it) {
    Rig rig = {0};
    rig_open(&rig, true);
    Work work = test_work();
    char first[TOKEN_SIZE], second[TOKEN_SIZE], path[128];
    ck_assert(registry_owner_token(rig.registry, &work, first));
    rig_stop(&rig);
    rig_start(&rig);
    ck_assert(registry_owner_token(rig.registry, &work, second));
    ck_assert_str_eq(first, second);
    struct stat status;
    ck_assert_int_eq(stat(rig_database(&rig, path), &status), 0);
    ck_assert_int_eq(status.st_mode & 0077, 0);
    rig_close(&rig);
}
END_TEST

START_TEST(a_deletion_is_written_while_the_disk_is_still_full) {
    Rig rig = {0};
    rig_open(&rig, true);
    add_soup(&rig, "kept", 50);
    add_soup(&rig, "doomed", 900);
    Session *kept = registry_find(rig.registry, "kept"),
            *doomed = registry_find(rig.registry, "doomed");
    disk_fill();
    Work work = test_work();
    ck_assert(registry_delete(rig.registry, &work, doomed));
    ck_assert_int_eq(query(&rig, "SELECT count(*) FROM sessions"), 1);

    run_command(kept, .kind = COMMAND_SWAP); /* in the room that it left */
    ck_assert_int_eq(try_command(kept, .kind = COMMAND_RANDOM, .density = 0.5, .has_region = true,
                                 .region = {0, 0, 3000, 3000}),
                     ERROR_STORAGE);
    disk_mend();
    session_release(kept);
    session_release(doomed);
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_deletion_is_written_while_the_disk_is_still_full);
    tcase_add_test(tests, a_folder_in_use_or_from_a_newer_release_is_refused);
    tcase_add_loop_test(tests, a_damaged_session_is_set_aside_and_the_others_load, 0,
                        COUNT_OF(DAMAGE));
    tcase_add_test(tests, a_large_world_comes_back_whole_and_leaves_no_rows_when_deleted);
    tcase_add_test(tests, a_session_keeps_only_a_few_checkpoints_and_always_its_newest);
    tcase_add_test(tests, the_owners_token_is_kept_where_only_its_user_can_read_it);
}
