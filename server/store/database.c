#include "database.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lifed/store.h"

#define FILE_NAME "lifed.db"
#define RESERVE_NAME "lifed.reserve"
#define APPLICATION_ID 0x4c696665 /* "Life" */

enum {
    MAX_STATEMENTS = 32,
    RESERVE_SIZE = 2 << 20,
    GROWTH_STEP = 64 << 10,
    SPARE_PAGES = 1024,
    BUSY_MILLISECONDS = 2000
};

/* Step n takes a store from version n to n + 1. A step never changes once it is released. */
static const char *const MIGRATIONS[STORE_VERSION] = {
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL);"
    "CREATE TABLE sessions (key INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB NOT NULL);"
    "CREATE TABLE items (session INTEGER NOT NULL, kind INTEGER NOT NULL, entry INTEGER NOT NULL,"
    "  generation INTEGER NOT NULL, effort INTEGER NOT NULL, value INTEGER PRIMARY KEY);"
    "CREATE INDEX items_in_order ON items (session, kind, entry, generation);"
    "CREATE TABLE parts (value INTEGER NOT NULL, start INTEGER NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (value, start));"
    "CREATE TRIGGER drop_items AFTER DELETE ON sessions"
    "  BEGIN DELETE FROM items WHERE session = old.key; END;"
    "CREATE TRIGGER drop_parts AFTER DELETE ON items"
    "  BEGIN DELETE FROM parts WHERE value = old.value; END;",
};

struct Database {
    int folder; /* held open for its lock */
    sqlite3 *sqlite;
    pthread_mutex_t lock;
    bool has_reserve;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[MAX_STATEMENTS];
};

void database_lock(Database *database) {
    pthread_mutex_lock(&database->lock);
}

void database_unlock(Database *database) {
    pthread_mutex_unlock(&database->lock);
}

static bool check(Database *database, Work *work, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) {
        return work_ok(work);
    }
    bool damaged = result == SQLITE_CORRUPT || result == SQLITE_NOTADB;
    return work_fail(work, damaged ? ERROR_DAMAGED : ERROR_STORAGE, "The data store failed: %s.",
                     sqlite3_errmsg(database->sqlite));
}

static bool run_script(Database *database, Work *work, const char *sql) {
    return work_ok(work) &&
           check(database, work, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

sqlite3_stmt *database_query(Database *database, Work *work, const char *sql,
                             Parameters parameters) {
    size_t slot = 0;
    while (slot < MAX_STATEMENTS && database->prepared[slot].sql &&
           database->prepared[slot].sql != sql) {
        slot++;
    }
    assert(slot < MAX_STATEMENTS);
    sqlite3_stmt **statement = &database->prepared[slot].statement;
    if (!work_ok(work) ||
        (!*statement &&
         !check(database, work, sqlite3_prepare_v2(database->sqlite, sql, -1, statement, NULL)))) {
        return NULL;
    }
    database->prepared[slot].sql = sql;
    int count = sqlite3_bind_parameter_count(*statement);
    for (int i = 0; i < count; i++) {
        if (i < (int)COUNT_OF(parameters.numbers)) {
            sqlite3_bind_int64(*statement, i + 1, parameters.numbers[i]);
        } else {
            sqlite3_bind_blob64(*statement, i + 1, parameters.bytes, parameters.size,
                                SQLITE_STATIC);
        }
    }
    return *statement;
}

bool database_next(Database *database, Work *work, sqlite3_stmt *statement) {
    int result = work_ok(work) ? sqlite3_step(statement) : SQLITE_DONE;
    check(database, work, result);
    if (result != SQLITE_ROW) {
        sqlite3_reset(statement);
    }
    return result == SQLITE_ROW;
}

int64_t database_number(Database *database, Work *work, const char *sql, Parameters parameters) {
    sqlite3_stmt *statement = database_query(database, work, sql, parameters);
    int64_t number =
        database_next(database, work, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return number;
}

bool database_run(Database *database, Work *work, const char *sql, Parameters parameters) {
    database_number(database, work, sql, parameters);
    return work_ok(work);
}

/*
 * A commit goes to the log, and is copied into the file later. If the file could not grow then, the
 * log could never be emptied, and not even a deletion would fit. So the file grows first.
 */
static void claim_room(Database *database, Work *work) {
    sqlite3_int64 size = database_number(database, work, "PRAGMA page_count", (Parameters){0}) *
                         database_number(database, work, "PRAGMA page_size", (Parameters){0});
    if (sqlite3_file_control(database->sqlite, "main", SQLITE_FCNTL_SIZE_HINT, &size) !=
        SQLITE_OK) {
        work_fail(work, ERROR_STORAGE, "The data store failed: the disk has no room for it.");
    }
}

bool database_transact(Database *database, Work *work, void (*write)(void *context, Work *work),
                       void *context) {
    if (database_run(database, work, "BEGIN IMMEDIATE", (Parameters){0})) {
        write(context, work);
        claim_room(database, work);
    }
    if (database_run(database, work, "COMMIT", (Parameters){0})) {
        return true;
    }
    if (!sqlite3_get_autocommit(database->sqlite)) {
        sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);
    }
    /* The next write can then use the room that the log already has. */
    sqlite3_wal_checkpoint(database->sqlite, NULL);
    return false;
}

void database_keep_reserve(Database *database, bool keep) {
    if (keep && !database->has_reserve) {
        int file = openat(database->folder, RESERVE_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        database->has_reserve = file >= 0 && posix_fallocate(file, 0, RESERVE_SIZE) == 0;
        if (file >= 0) {
            close(file);
        }
    }
    if (!keep || !database->has_reserve) {
        unlinkat(database->folder, RESERVE_NAME, 0);
        database->has_reserve = false;
    }
}

bool database_shrink(Database *database) {
    Work work = {0};
    return database_number(database, &work, "PRAGMA freelist_count", (Parameters){0}) >
               SPARE_PAGES &&
           run_script(database, &work, "PRAGMA incremental_vacuum(256)");
}

static bool make_folders(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/", folder) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return true;
}

static bool open_file(Database *database, Work *work, const char *folder) {
    database->folder = make_folders(folder) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (database->folder >= 0 && flock(database->folder, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK) {
        return work_fail(
            work, ERROR_CONFLICT,
            "Another lifed is using it. Stop that one, or choose another folder with --data.");
    }
    /* Made here so that only its owner can read the tokens in it. */
    int file = database->folder < 0
                   ? -1
                   : openat(database->folder, FILE_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        return work_fail(work, ERROR_STORAGE, "%s.", strerror(errno));
    }
    close(file);
    /* SQLite needs a little room to open, which on a full disk has to come from the reserve. */
    database_keep_reserve(database, false);
    char path[PATH_MAX + sizeof "./" FILE_NAME];
    /* The "./" keeps SQLite from reading a name that starts with "file:" as a URI. */
    snprintf(path, sizeof path, "%s%s/" FILE_NAME, *folder == '/' ? "" : "./", folder);
    return check(database, work,
                 sqlite3_open_v2(path, &database->sqlite, SQLITE_OPEN_READWRITE, NULL)) &&
           check(database, work, sqlite3_busy_timeout(database->sqlite, BUSY_MILLISECONDS)) &&
           check(database, work,
                 sqlite3_file_control(database->sqlite, "main", SQLITE_FCNTL_CHUNK_SIZE,
                                      &(int){GROWTH_STEP}));
}

static int64_t read_version(Database *database, Work *work) {
    return database_number(database, work, "PRAGMA user_version", (Parameters){0});
}

static void migrate(void *context, Work *work) {
    Database *database = context;
    for (int64_t step = read_version(database, work); step < STORE_VERSION; step++) {
        run_script(database, work, MIGRATIONS[step]);
    }
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, STORE_VERSION);
    run_script(database, work, stamp);
}

static bool prepare_schema(Database *database, Work *work) {
    int64_t version = read_version(database, work);
    bool is_ours =
        database_number(database, work, "PRAGMA application_id", (Parameters){0}) == APPLICATION_ID;
    bool is_empty =
        database_number(database, work, "SELECT count(*) FROM sqlite_master", (Parameters){0}) == 0;
    if (is_ours ? version < 1 : !is_empty || version != 0) {
        return work_fail(work, ERROR_DAMAGED, "Its " FILE_NAME " belongs to another program.");
    }
    if (version > STORE_VERSION) {
        return work_fail(
            work, ERROR_CONFLICT,
            "A newer lifed wrote it, in format version %d. This one reads up to version %d, "
            "and has changed nothing.",
            (int)version, STORE_VERSION);
    }
    if (is_empty) {
        run_script(database, work, "PRAGMA auto_vacuum = INCREMENTAL");
    }
    /* FULL, because NORMAL can lose a commit in a power cut. */
    return run_script(
               database, work,
               "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
               "PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY") &&
           (version == STORE_VERSION || database_transact(database, work, migrate, database));
}

Database *database_open(Work *work, const char *folder) {
    Database *database = work_alloc_zeroed(work, 1, sizeof *database);
    if (!database) {
        return NULL;
    }
    pthread_mutex_init(&database->lock, NULL);
    if (!open_file(database, work, folder) || !prepare_schema(database, work)) {
        error_set(&work->error, work->error.code, "Cannot use the data folder %s. %s", folder,
                  work->error.message);
        database_close(database);
        return NULL;
    }
    database_keep_reserve(database, true);
    return database;
}

void database_close(Database *database) {
    if (!database) {
        return;
    }
    for (size_t i = 0; i < MAX_STATEMENTS; i++) {
        sqlite3_finalize(database->prepared[i].statement);
    }
    sqlite3_close(database->sqlite);
    if (database->folder >= 0) {
        close(database->folder);
    }
    pthread_mutex_destroy(&database->lock);
    budget_free(database);
}
