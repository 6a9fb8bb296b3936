/* The decoders of stored values. The checksum is added here, or nothing would get past it. */
#include <endian.h>
#include <libdeflate.h>

#include "fuzz.h"
#include "store/values.h"

static void try_entry(Work *work, const Buffer *bytes) {
    Entry *entry = decode_entry(work, bytes);
    if (!entry) {
        return;
    }
    Buffer again = encode_entry(work, entry);
    entry_release(work_ok(work) ? decode_entry(work, &again) : NULL);
    fuzz_require(work_ok(work) || work->error.code == ERROR_MEMORY, "an entry did not read back");
    State state = {.rule = rule_life()};
    entry_apply(work, entry, &state);
    state_release(&state);
    buffer_free(&again);
    entry_release(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Work work = fuzz_begin();
    Buffer bytes = {0};
    uint32_t checksum = htole32(libdeflate_crc32(0, data + 1, size - 1));
    buffer_append(&bytes, &work, data + 1, size - 1);
    buffer_append(&bytes, &work, &checksum, sizeof checksum);

    SessionRecord record;
    Link links[STORE_MAX_LINKS];
    Position position;
    State state;
    switch (data[0] % 4) {
    case 0:
        cells_release(decode_cells(&work, &bytes));
        break;
    case 1:
        try_entry(&work, &bytes);
        break;
    case 2:
        decode_checkpoint(&work, &bytes, &position, &state);
        state_release(&state);
        break;
    default:
        decode_record(&work, &bytes, &record, links);
    }
    buffer_free(&bytes);
    fuzz_end(&work);
    return 0;
}
