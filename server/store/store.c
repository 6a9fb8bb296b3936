/* Opening a store, and reading it back. */
#include <string.h>

#include "lifed/log.h"
#include "lifed/text.h"
#include "store_private.h"
#include "values.h"

/* A large value is written in parts before its item, so a crash can leave parts behind. */
static void drop_stray_parts(Database *database) {
    database_run(database, &(Work){0},
                 "DELETE FROM parts WHERE value NOT IN (SELECT value FROM items)", (Parameters){0});
}

static void open_database(Store *store, Work *work, const char *folder) {
    Database *database = store->database = database_open(work, folder);
    if (!database) {
        return;
    }
    store->last_key = database_number(
        database, work, "SELECT seq FROM sqlite_sequence WHERE name = 'sessions'", (Parameters){0});
    store->last_value =
        database_number(database, work,
                        "SELECT max(value) FROM (SELECT max(value) AS value FROM parts"
                        " UNION ALL SELECT max(value) FROM items)",
                        (Parameters){0});
    drop_stray_parts(database);
    store->scribe = scribe_start(work, database);
}

Store *store_open(Work *work, const char *folder) {
    Store *store = work_alloc_zeroed(work, 1, sizeof *store);
    if (!store) {
        return NULL;
    }
    store->bookkeeping = budget_create(NULL, SIZE_MAX);
    if (!store->bookkeeping) {
        work_fail_memory(work);
    } else if (strcmp(folder, ":memory:") != 0) {
        open_database(store, work, folder);
    }
    if (!work_ok(work)) {
        store_close(store);
        return NULL;
    }
    store->is_new = store->last_key == 0;
    return store;
}

void store_close(Store *store) {
    if (store) {
        scribe_stop(store->scribe);
        database_close(store->database);
        budget_close(store->bookkeeping);
        budget_free(store);
    }
}

bool store_is_new(const Store *store) {
    return store->is_new;
}

int64_t store_next_key(Store *store) {
    return ++store->last_key;
}

StoreHealth store_health(const Store *store) {
    return store->scribe ? scribe_health(store->scribe) : (StoreHealth){0};
}

static void keep_token(Database *database, Work *work, void *context) {
    char *token = context;
    database_run(database, work,
                 "INSERT OR IGNORE INTO facts VALUES ('owner_token', CAST(?7 AS TEXT))",
                 (Parameters){.bytes = token, .size = strlen(token)});
    sqlite3_stmt *rows = database_query(
        database, work, "SELECT value FROM facts WHERE name = 'owner_token'", (Parameters){0});
    while (database_next(database, work, rows)) {
        if (sqlite3_column_bytes(rows, 0) == TOKEN_SIZE - 1) {
            text_copy(token, TOKEN_SIZE, (const char *)sqlite3_column_text(rows, 0));
        }
    }
}

bool store_owner_token(Store *store, Work *work, char token[TOKEN_SIZE]) {
    random_token(token, TOKEN_SIZE);
    return !store->scribe || scribe_write(store->scribe, work, keep_token, token);
}

int64_t store_key_after(Store *store, Work *work, int64_t key) {
    if (!store->database) {
        return 0;
    }
    database_lock(store->database);
    key = database_number(store->database, work, "SELECT min(key) FROM sessions WHERE key > ?1",
                          (Parameters){.numbers = {key}});
    database_unlock(store->database);
    return key;
}

/* Joins the blobs that a query gives. */
static Buffer fetch(Store *store, Work *work, const char *sql, int64_t key) {
    Buffer bytes = {0};
    sqlite3_stmt *rows = database_query(store->database, work, sql, (Parameters){.numbers = {key}});
    while (database_next(store->database, work, rows)) {
        const void *part = sqlite3_column_blob(rows, 0);
        buffer_append(&bytes, work, part, (size_t)sqlite3_column_bytes(rows, 0));
    }
    return bytes;
}

static Buffer fetch_value(Store *store, Work *work, int64_t value) {
    return fetch(store, work, "SELECT bytes FROM parts WHERE value = ?1 ORDER BY start", value);
}

static void read_record(Store *store, Work *work, int64_t key, const StoreReader *reader) {
    Buffer bytes = fetch(store, work, "SELECT record FROM sessions WHERE key = ?1", key);
    SessionRecord record = {.key = key};
    Link links[STORE_MAX_LINKS];
    if (decode_record(work, &bytes, &record, links)) {
        reader->record(reader->context, work, &record);
    }
    buffer_free(&bytes);
}

static void read_template_or_entry(Store *store, Work *work, ItemKind kind, int64_t value,
                                   const StoreReader *reader) {
    Buffer bytes = fetch_value(store, work, value);
    Cells *cells = kind == ITEM_TEMPLATE ? decode_cells(work, &bytes) : NULL;
    Entry *entry = kind == ITEM_TEMPLATE ? NULL : decode_entry(work, &bytes);
    buffer_free(&bytes);
    if (entry) {
        reader->entry(reader->context, work, entry);
    } else if (work_ok(work)) {
        reader->template_cells(reader->context, work, cells);
    }
    cells_release(cells);
    entry_release(entry);
}

/* A checkpoint only saves time, so the session can do without one that does not load. */
static void read_checkpoint(Store *store, Work *work, int64_t value, int64_t effort,
                            const StoreReader *reader) {
    Work attempt = *work;
    Buffer bytes = fetch_value(store, &attempt, value);
    Position position;
    State state;
    bool decoded = decode_checkpoint(&attempt, &bytes, &position, &state);
    buffer_free(&bytes);
    if (decoded) {
        reader->checkpoint(reader->context, work, position, &state, effort);
        state_release(&state);
    } else {
        log_warning("A stored checkpoint is passed over. %s", attempt.error.message);
    }
}

bool store_read(Store *store, Work *work, int64_t key, const StoreReader *reader) {
    database_lock(store->database);
    read_record(store, work, key, reader);
    sqlite3_stmt *rows = database_query(store->database, work,
                                        "SELECT kind, value, effort FROM items WHERE session = ?1"
                                        " ORDER BY kind, entry, generation",
                                        (Parameters){.numbers = {key}});
    while (database_next(store->database, work, rows)) {
        ItemKind kind = (ItemKind)sqlite3_column_int(rows, 0);
        int64_t value = sqlite3_column_int64(rows, 1);
        if (kind == ITEM_CHECKPOINT) {
            read_checkpoint(store, work, value, sqlite3_column_int64(rows, 2), reader);
        } else {
            read_template_or_entry(store, work, kind, value, reader);
        }
    }
    database_unlock(store->database);
    return work_ok(work);
}
