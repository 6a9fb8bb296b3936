/* Turning changes into rows. */
#include <string.h>
#include <sys/param.h>

#include "store_private.h"
#include "values.h"

/* Larger values go in parts, each in a commit of its own, so that they hold up no one's edits. */
enum {
    PART_SIZE = 1 << 20,
    MAX_STORED_CHECKPOINTS = 8
};

typedef struct {
    ItemKind kind;
    Position position;
    int64_t effort, value;
    Buffer bytes;
    size_t written; /* ahead of the item itself */
} Item;

static void write_part(Database *database, Work *work, void *context) {
    const Item *item = context;
    database_run(database, work, "INSERT INTO parts VALUES (?1, ?2, ?7)",
                 (Parameters){{item->value, (int64_t)item->written},
                              item->bytes.data + item->written,
                              MIN(item->bytes.size - item->written, PART_SIZE)});
}

static void drop_parts(Database *database, Work *work, void *context) {
    database_run(database, work, "DELETE FROM parts WHERE value = ?1",
                 (Parameters){.numbers = {*(int64_t *)context}});
}

static void insist_on(Store *store, Write write, int64_t number) {
    Work work = {.budget = store->bookkeeping};
    int64_t *context = work_alloc(&work, sizeof number);
    if (context) {
        *context = number;
        scribe_insist(store->scribe, &work, write, context);
    }
}

static Item stage(Store *store, Work *work, ItemKind kind, Position position, Buffer bytes) {
    Item item = {.kind = kind, .position = position, .value = ++store->last_value, .bytes = bytes};
    while (item.bytes.size - item.written > PART_SIZE &&
           scribe_write(store->scribe, work, write_part, &item)) {
        item.written += PART_SIZE;
    }
    return item;
}

static void unstage(Store *store, const Work *work, Item *item) {
    if (!work_ok(work) && item->written > 0) {
        insist_on(store, drop_parts, item->value);
    }
    buffer_free(&item->bytes);
}

static void write_item(Database *database, Work *work, int64_t key, Item *item) {
    write_part(database, work, item);
    database_run(database, work, "INSERT INTO items VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                 (Parameters){.numbers = {key, item->kind, item->position.entry,
                                          item->position.generation, item->effort, item->value}});
}

typedef struct {
    const StoreChange *change;
    Buffer record;
    Item *items;
    size_t count;
} Commit;

static const char UPDATE_RECORD[] = "UPDATE sessions SET record = ?7 WHERE key = ?1";

static void prune(Database *database, Work *work, const StoreChange *change) {
    for (ItemKind kind = ITEM_ENTRY; kind <= ITEM_CHECKPOINT; kind++) {
        Parameters parameters = {.numbers = {change->record->key, kind, change->first_entry,
                                             change->end.entry, change->end.generation}};
        database_run(database, work,
                     "DELETE FROM items WHERE session = ?1 AND kind = ?2 AND entry < ?3",
                     parameters);
        database_run(
            database, work,
            "DELETE FROM items WHERE session = ?1 AND kind = ?2 AND (entry, generation) > (?4, ?5)",
            parameters);
    }
}

static void write_commit(Database *database, Work *work, void *context) {
    const Commit *commit = context;
    const StoreChange *change = commit->change;
    int64_t key = change->record->key;
    database_run(database, work,
                 change->creates ? "INSERT INTO sessions VALUES (?1, ?7)" : UPDATE_RECORD,
                 (Parameters){{key}, commit->record.data, commit->record.size});
    if (change->sets_template) {
        database_run(database, work, "DELETE FROM items WHERE session = ?1 AND kind = ?2",
                     (Parameters){.numbers = {key, ITEM_TEMPLATE}});
    }
    if (change->prunes) {
        prune(database, work, change);
    }
    for (size_t i = 0; i < commit->count; i++) {
        write_item(database, work, key, &commit->items[i]);
    }
}

bool store_commit(Store *store, Work *work, const StoreChange *change) {
    if (!store->scribe || !work_ok(work)) {
        return work_ok(work);
    }
    Work small = {.budget = store->bookkeeping};
    Commit commit = {.change = change, .record = encode_record(&small, change->record)};
    commit.items = work_alloc(&small, (change->entry_count + 1) * sizeof(Item));
    work->error = small.error;
    if (commit.items && change->sets_template) {
        commit.items[commit.count++] = stage(store, work, ITEM_TEMPLATE, (Position){0},
                                             encode_cells(work, change->template_cells));
    }
    for (size_t i = 0; commit.items && i < change->entry_count; i++) {
        const Entry *entry = change->entries[i];
        commit.items[commit.count++] =
            stage(store, work, ITEM_ENTRY, entry_position(entry), encode_entry(work, entry));
    }
    scribe_write(store->scribe, work, write_commit, &commit);
    for (size_t i = 0; i < commit.count; i++) {
        unstage(store, work, &commit.items[i]);
    }
    budget_free(commit.items);
    buffer_free(&commit.record);
    return work_ok(work);
}

typedef struct {
    int64_t key;
    size_t size;
    char bytes[];
} PostedRecord;

static void write_posted(Database *database, Work *work, void *context) {
    const PostedRecord *posted = context;
    database_run(database, work, UPDATE_RECORD,
                 (Parameters){{posted->key}, posted->bytes, posted->size});
}

void store_post(Store *store, const SessionRecord *record) {
    if (!store->scribe) {
        return;
    }
    Work work = {.budget = store->bookkeeping};
    Buffer bytes = encode_record(&work, record);
    PostedRecord *posted = work_alloc(&work, sizeof *posted + bytes.size);
    if (posted) {
        *posted = (PostedRecord){record->key, bytes.size};
        memcpy(posted->bytes, bytes.data, bytes.size);
        scribe_post(store->scribe, &work, write_posted, posted);
    }
    buffer_free(&bytes);
}

void store_flush(Store *store) {
    if (store->scribe) {
        scribe_flush(store->scribe);
    }
}

typedef struct {
    int64_t key;
    Item item;
} CheckpointWrite;

static void write_checkpoint(Database *database, Work *work, void *context) {
    CheckpointWrite *write = context;
    Parameters parameters = {
        .numbers = {write->key, ITEM_CHECKPOINT, write->item.value, MAX_STORED_CHECKPOINTS}};
    if (!database_number(database, work, "SELECT 1 FROM sessions WHERE key = ?1", parameters)) {
        drop_parts(database, work, &write->item.value);
        return;
    }
    write_item(database, work, write->key, &write->item);
    /* Beyond the limit, the older one whose loss leaves the shortest replay goes. */
    database_run(
        database, work,
        "DELETE FROM items WHERE value = (SELECT value FROM ("
        "  SELECT value, count(*) OVER () AS total,"
        "    lead(effort, 1, 9e18) OVER run - lag(effort, 1, 0) OVER run AS gap"
        "  FROM items WHERE session = ?1 AND kind = ?2 WINDOW run AS (ORDER BY entry, generation)"
        ") WHERE value != ?3 AND total > ?4 ORDER BY gap LIMIT 1)",
        parameters);
}

bool store_add_checkpoint(Store *store, Work *work, int64_t key, Position position,
                          const State *state, int64_t effort) {
    if (store->scribe) {
        CheckpointWrite write = {key, stage(store, work, ITEM_CHECKPOINT, position,
                                            encode_checkpoint(work, position.entry, state))};
        write.item.effort = effort;
        scribe_write(store->scribe, work, write_checkpoint, &write);
        unstage(store, work, &write.item);
    }
    return work_ok(work);
}

static void drop_session(Database *database, Work *work, void *context) {
    database_run(database, work, "DELETE FROM sessions WHERE key = ?1",
                 (Parameters){.numbers = {*(int64_t *)context}});
}

void store_delete(Store *store, int64_t key) {
    if (store->scribe) {
        insist_on(store, drop_session, key);
        scribe_flush(store->scribe);
    }
}
