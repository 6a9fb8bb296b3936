/* Whole files: gzip, zip, encodings and the choice of a reader. */
#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file(data, size);
    return 0;
}
