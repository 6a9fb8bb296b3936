/* The order of the fields here is the store's format: a change needs a version and a migration. */
#include "values.h"

#include "lifed/text.h"
#include "wire.h"

static bool get_flag(WireReader *reader) {
    return wire_get(reader, 0, 1);
}

static int64_t get_count(WireReader *reader) {
    return wire_get(reader, 0, GENERATION_MAX);
}

static void get_text(WireReader *reader, char *text, size_t size) {
    text_copy(text, size, wire_get_text(reader, size));
    text_clean(text);
}

static void put_settings(WireWriter *writer, const Settings *settings) {
    wire_put_text(writer, settings->name);
    wire_put(writer, settings->engine);
    wire_put(writer, settings->locked);
    for (int i = 0; i < COLOUR_COUNT; i++) {
        wire_put(writer, settings->colours.rgb[i]);
    }
    wire_put(writer, settings->speed.fps);
    wire_put(writer, settings->speed.step);
}

static void get_settings(WireReader *reader, Settings *settings) {
    get_text(reader, settings->name, sizeof settings->name);
    settings->engine = (EngineKind)wire_get(reader, 0, ENGINE_KIND_COUNT - 1);
    settings->locked = get_flag(reader);
    for (int i = 0; i < COLOUR_COUNT; i++) {
        settings->colours.rgb[i] = (uint32_t)wire_get(reader, 0, 0xffffff);
    }
    settings->speed.fps = (int)wire_get(reader, 1, FPS_MAX);
    settings->speed.step = get_count(reader);
}

Buffer encode_record(Work *work, const SessionRecord *record) {
    WireWriter writer = wire_writer(work);
    wire_put_text(&writer, record->id);
    put_settings(&writer, &record->settings);
    wire_put(&writer, record->revision);
    wire_put(&writer, record->running);
    wire_put(&writer, record->until.kind);
    wire_put(&writer, record->until.generation);
    wire_put(&writer, record->stopped);
    wire_put_text(&writer, record->stopped_detail);
    wire_put(&writer, record->position.entry);
    wire_put(&writer, record->position.generation);
    wire_put(&writer, record->moving);
    wire_put(&writer, record->last);
    wire_put(&writer, (int64_t)record->link_count);
    for (size_t i = 0; i < record->link_count; i++) {
        wire_put_text(&writer, record->links[i].id);
        wire_put_text(&writer, record->links[i].token);
        wire_put(&writer, record->links[i].role);
    }
    return wire_seal(&writer);
}

bool decode_record(Work *work, const Buffer *bytes, SessionRecord *record,
                   Link links[STORE_MAX_LINKS]) {
    WireReader reader = wire_reader(work, bytes->data, bytes->size);
    get_text(&reader, record->id, sizeof record->id);
    get_settings(&reader, &record->settings);
    record->revision = get_count(&reader);
    record->running = get_flag(&reader);
    record->until.kind = (UntilKind)wire_get(&reader, UNTIL_NONE, UNTIL_STABLE);
    record->until.generation = get_count(&reader);
    record->stopped = (StopReason)wire_get(&reader, STOP_NONE, STOP_ERROR);
    get_text(&reader, record->stopped_detail, sizeof record->stopped_detail);
    record->position.entry = get_count(&reader);
    record->position.generation = get_count(&reader);
    record->moving = get_flag(&reader);
    record->last = get_count(&reader);
    record->links = links;
    record->link_count = (size_t)wire_get(&reader, 0, STORE_MAX_LINKS);
    for (size_t i = 0; i < record->link_count; i++) {
        get_text(&reader, links[i].id, sizeof links[i].id);
        get_text(&reader, links[i].token, sizeof links[i].token);
        links[i].role = (Role)wire_get(&reader, ROLE_VIEWER, ROLE_EDITOR);
    }
    return wire_close(&reader);
}

Buffer encode_cells(Work *work, const Cells *cells) {
    WireWriter writer = wire_writer(work);
    wire_put_cells(&writer, cells);
    return wire_seal(&writer);
}

Cells *decode_cells(Work *work, const Buffer *bytes) {
    WireReader reader = wire_reader(work, bytes->data, bytes->size);
    Cells *cells = wire_get_cells(&reader);
    if (!wire_close(&reader)) {
        cells_replace(&cells, NULL);
    }
    return cells;
}

static void put_world(WireWriter *writer, const Rule *rule, const Board *board) {
    wire_put_text(writer, rule->name);
    wire_put(writer, board->edges);
    wire_put(writer, board->width);
    wire_put(writer, board->height);
    wire_put(writer, board->shift_x);
    wire_put(writer, board->shift_y);
    wire_put(writer, board->twist_top_bottom);
}

static void get_world(WireReader *reader, Rule *rule, Board *board) {
    const char *name = wire_get_text(reader, RULE_NAME_SIZE);
    board->edges = (Edges)wire_get(reader, EDGES_NONE, EDGES_SPHERE);
    board->width = wire_get(reader, 0, BOARD_MAX_SIDE);
    board->height = wire_get(reader, 0, BOARD_MAX_SIDE);
    board->shift_x = wire_get(reader, -BOARD_MAX_SIDE, BOARD_MAX_SIDE);
    board->shift_y = wire_get(reader, -BOARD_MAX_SIDE, BOARD_MAX_SIDE);
    board->twist_top_bottom = get_flag(reader);
    if (work_ok(reader->work) && board_normalise(reader->work, board)) {
        rule_parse(reader->work, name, rule, NULL);
    }
}

static void put_state(WireWriter *writer, const State *state) {
    wire_put(writer, state->generation);
    put_world(writer, &state->rule, &state->board);
    wire_put_text(writer, notes_name(state->notes));
    wire_put_text(writer, notes_comments(state->notes));
    wire_put_cells(writer, state->now);
    wire_put_cells(writer, state->before);
}

static State get_state(WireReader *reader) {
    State state = {.generation = get_count(reader)};
    get_world(reader, &state.rule, &state.board);
    const char *name = wire_get_text(reader, SIZE_MAX);
    state.notes = notes_create(reader->work, name, wire_get_text(reader, SIZE_MAX));
    state.now = wire_get_cells(reader);
    state.before = wire_get_cells(reader);
    if (work_ok(reader->work)) {
        state_check(reader->work, &state);
    }
    return state;
}

static void put_edit(WireWriter *writer, const Edit *edit) {
    wire_put(writer, edit->kind);
    if (edit->kind == EDIT_WORLD) {
        put_world(writer, &edit->rule, &edit->board);
    } else {
        wire_put_cells(writer, edit->mask);
        wire_put_cells(writer, edit->cells);
    }
}

static Edit get_edit(WireReader *reader) {
    Edit edit = {.kind = (EditKind)wire_get(reader, 0, EDIT_KIND_COUNT - 1)};
    if (edit.kind == EDIT_WORLD) {
        get_world(reader, &edit.rule, &edit.board);
    } else {
        edit.mask = wire_get_cells(reader);
        edit.cells = wire_get_cells(reader);
    }
    return edit;
}

Buffer encode_entry(Work *work, const Entry *entry) {
    WireWriter writer = wire_writer(work);
    wire_put(&writer, entry->id);
    wire_put(&writer, entry->run);
    wire_put(&writer, entry->made_at);
    wire_put_text(&writer, entry->command);
    wire_put(&writer, entry->restart);
    wire_put(&writer, entry->sets_template);
    wire_put_cells(&writer, entry->template_before);
    wire_put_cells(&writer, entry->template_after);
    wire_put(&writer, entry->anchor != NULL);
    if (entry->anchor) {
        put_state(&writer, entry->anchor);
    }
    wire_put(&writer, (int64_t)entry->edit_count);
    for (size_t i = 0; i < entry->edit_count; i++) {
        put_edit(&writer, &entry->edits[i]);
    }
    return wire_seal(&writer);
}

Entry *decode_entry(Work *work, const Buffer *bytes) {
    WireReader reader = wire_reader(work, bytes->data, bytes->size);
    Entry draft = {0};
    draft.id = get_count(&reader);
    draft.run = get_count(&reader);
    draft.made_at = get_count(&reader);
    get_text(&reader, draft.command, sizeof draft.command);
    draft.restart = get_flag(&reader);
    draft.sets_template = get_flag(&reader);
    draft.template_before = wire_get_cells(&reader);
    draft.template_after = wire_get_cells(&reader);
    State anchor = {0};
    if (get_flag(&reader)) {
        anchor = get_state(&reader);
        draft.anchor = &anchor;
    }
    size_t count = (size_t)wire_get(&reader, 0, draft.anchor ? 0 : (int64_t)bytes->size);
    draft.edits = work_alloc(work, count * sizeof(Edit));
    while (work_ok(work) && draft.edit_count < count) {
        draft.edits[draft.edit_count++] = get_edit(&reader);
    }
    Entry *entry = wire_close(&reader) ? entry_create(work, &draft) : NULL;

    for (size_t i = 0; i < draft.edit_count; i++) {
        edit_release(&draft.edits[i]);
    }
    budget_free(draft.edits);
    state_release(&anchor);
    cells_release(draft.template_before);
    cells_release(draft.template_after);
    return entry;
}

Buffer encode_checkpoint(Work *work, int64_t entry, const State *state) {
    WireWriter writer = wire_writer(work);
    wire_put(&writer, entry);
    put_state(&writer, state);
    return wire_seal(&writer);
}

bool decode_checkpoint(Work *work, const Buffer *bytes, Position *position, State *state) {
    WireReader reader = wire_reader(work, bytes->data, bytes->size);
    position->entry = get_count(&reader);
    *state = get_state(&reader);
    position->generation = state->generation;
    if (!wire_close(&reader)) {
        state_release(state);
    }
    return work_ok(work);
}
