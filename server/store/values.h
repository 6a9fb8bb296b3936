/* The four kinds of stored value, to and from bytes. A decoder that fails leaves nothing to free.
 */
#pragma once

#include "lifed/buffer.h"
#include "lifed/store.h"

Buffer encode_record(Work *work, const SessionRecord *record);
/* The record's links point into `links`. */
bool decode_record(Work *work, const Buffer *bytes, SessionRecord *record,
                   Link links[STORE_MAX_LINKS]);

Buffer encode_cells(Work *work, const Cells *cells);
Cells *decode_cells(Work *work, const Buffer *bytes);

Buffer encode_entry(Work *work, const Entry *entry);
Entry *decode_entry(Work *work, const Buffer *bytes);

Buffer encode_checkpoint(Work *work, int64_t entry, const State *state);
bool decode_checkpoint(Work *work, const Buffer *bytes, Position *position, State *state);
