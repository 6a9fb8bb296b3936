/* A workbook's XML. Mutating a zip archive would only break its checksums, so the data is the
 * parts themselves, with a form feed between them: sheet, texts, workbook, relationships. */
#include <stdlib.h>
#include <string.h>

#include "patterns.h"
#include "support/workbook.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const PATHS[] = {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml",
                                        "xl/workbook.xml", "xl/_rels/workbook.xml.rels"};
    char *text = strndup((const char *)data, size);
    char *rest = text;
    ZipPart parts[COUNT_OF(PATHS)];
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        const char *part = strsep(&rest, "\f");
        parts[i] = (ZipPart){PATHS[i], part ? part : ""};
    }
    Work work = fuzz_begin();
    Buffer archive = zip_parts(&work, parts, COUNT_OF(parts));
    fuzz_file(archive.data, archive.size);
    buffer_free(&archive);
    fuzz_end(&work);
    free(text);
    return 0;
}
