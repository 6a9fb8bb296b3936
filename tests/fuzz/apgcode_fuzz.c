#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_text_reader(data, size, apgcode_read);
    return 0;
}
