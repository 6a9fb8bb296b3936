#include "rig.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lifed/pool.h"

void rig_start(Rig *rig) {
    Work work = test_work();
    rig->registry = registry_open(&work, &rig->options);
    assert_ok(&work);
}

void rig_open(Rig *rig, bool durable) {
    Work work = test_work();
    RegistryOptions *options = &rig->options;
    snprintf(rig->folder, sizeof rig->folder, "%s",
             durable ? "/tmp/lifed-test-XXXXXX" : ":memory:");
    ck_assert(!durable || mkdtemp(rig->folder));
    options->data = rig->folder;
    options->pool = pool_create(&work, 2);
    options->budget = budget_create(work.budget, rig->memory ? rig->memory : SIZE_MAX);
    options->max_sessions = options->max_sessions ? options->max_sessions : 16;
    options->session_memory = options->session_memory ? options->session_memory : (size_t)1 << 30;
    rig_start(rig);
}

void rig_stop(Rig *rig) {
    registry_stop(rig->registry);
    registry_close(rig->registry);
    rig->registry = NULL;
}

static int remove_path(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

Session *rig_reopen(Rig *rig, Session *session) {
    char id[ID_SIZE];
    snprintf(id, sizeof id, "%s", session_id(session));
    session_release(session);
    rig_stop(rig);
    rig_start(rig);
    session = registry_find(rig->registry, id);
    ck_assert_ptr_nonnull(session);
    return session;
}

void rig_close(Rig *rig) {
    if (rig->registry) {
        rig_stop(rig);
    }
    pool_destroy(rig->options.pool);
    budget_close(rig->options.budget);
    if (*rig->folder == '/') {
        nftw(rig->folder, remove_path, 4, FTW_DEPTH | FTW_PHYS);
    }
}

const char *rig_database(const Rig *rig, char path[128]) {
    snprintf(path, 128, "%s/lifed.db", rig->folder);
    return path;
}

Session *rig_session(Rig *rig, const char *id, Board board, Cells *cells) {
    Work work = test_work();
    State state = {.rule = rule_life(), .board = board, .now = cells};
    Session *session =
        registry_create(rig->registry, &work, &(SessionSpec){.id = id, .state = &state});
    assert_ok(&work);
    state_release(&state);
    return session;
}

ErrorCode run_batch(Session *session, Command *commands, size_t count, Outcome *outcome) {
    Work work = test_work();
    Outcome result;
    session_execute(session, &work,
                    &(Batch){.commands = commands, .count = count, .role = ROLE_OWNER}, &result);
    for (size_t i = 0; i < count; i++) {
        command_release(&commands[i]);
    }
    if (outcome) {
        *outcome = result;
    } else {
        snapshot_release(result.snapshot);
    }
    return work.error.code;
}

const Snapshot *await_snapshot(Session *session, bool (*holds)(const Snapshot *snapshot)) {
    for (;; usleep(1000)) {
        const Snapshot *snapshot = session_snapshot(session);
        if (holds(snapshot)) {
            return snapshot;
        }
        snapshot_release(snapshot);
    }
}

bool is_at_rest(const Snapshot *snapshot) {
    return !snapshot->running && !snapshot->job.active;
}

void assert_same_session(const Snapshot *a, const Snapshot *b) {
    Work work = test_work();
    ck_assert_int_eq(a->revision, b->revision);
    ck_assert_int_eq(a->state.generation, b->state.generation);
    ck_assert(cells_equal(&work, a->state.now, b->state.now));
    ck_assert(cells_equal(&work, a->state.before, b->state.before));
    ck_assert(cells_equal(&work, a->template_cells, b->template_cells));
    ck_assert_str_eq(a->state.rule.name, b->state.rule.name);
    ck_assert(board_equal(&a->state.board, &b->state.board));
    ck_assert_str_eq(notes_comments(a->state.notes), notes_comments(b->state.notes));
    ck_assert_str_eq(a->settings.name, b->settings.name);
    ck_assert_mem_eq(&a->settings.colours, &b->settings.colours, sizeof(Colours));
    ck_assert_int_eq(a->settings.speed.fps, b->settings.speed.fps);
    ck_assert(a->running == b->running && a->stopped == b->stopped);
    ck_assert_int_eq(a->history.run, b->history.run);
    ck_assert_int_eq(a->history.first, b->history.first);
    ck_assert_int_eq(a->history.last, b->history.last);
    ck_assert_int_eq(a->history.later_edits, b->history.later_edits);
    ck_assert(a->history.can_undo == b->history.can_undo);
}
