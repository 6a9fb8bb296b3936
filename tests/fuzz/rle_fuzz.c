#include "patterns.h"

static bool read_from_header(Reader *reader, Span text) {
    const char *header = rle_find_header(text);
    return rle_read(reader, text, header ? header : text.at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_text_reader(data, size, read_from_header);
    return 0;
}
