/* The SQLite file in a data folder: its lock, its schema, and statements on it. */
#pragma once

#include <sqlite3.h>

#include "lifed/work.h"

/* These values are stored. Reading takes the items of a session in this order. */
typedef enum {
    ITEM_TEMPLATE,
    ITEM_ENTRY,
    ITEM_CHECKPOINT
} ItemKind;

typedef struct Database Database;

/* Makes the folder and the file if need be, and migrates an older file. */
Database *database_open(Work *work, const char *folder);
void database_close(Database *database);
/* One thread uses it at a time: recovered sessions start to write while others are being read. */
void database_lock(Database *database);
void database_unlock(Database *database);

typedef struct {
    int64_t numbers[6]; /* ?1 to ?6 */
    const void *bytes;  /* ?7 */
    size_t size;
} Parameters;

/* `sql` is a string constant. The statement is kept for next time, so reset it after use. */
sqlite3_stmt *database_query(Database *database, Work *work, const char *sql,
                             Parameters parameters);
/* Whether there is another row. It resets the statement when there is none. */
bool database_next(Database *database, Work *work, sqlite3_stmt *statement);
bool database_run(Database *database, Work *work, const char *sql, Parameters parameters);
/* The first column of the first row, or 0. */
int64_t database_number(Database *database, Work *work, const char *sql, Parameters parameters);

/* Runs `write` as one transaction. */
bool database_transact(Database *database, Work *work, void (*write)(void *context, Work *work),
                       void *context);

/* Deleting needs a little room too. So a file holds some in reserve, to give up on a full disk. */
void database_keep_reserve(Database *database, bool keep);
/* Gives some free pages back to the system. Returns whether there are more. */
bool database_shrink(Database *database);
