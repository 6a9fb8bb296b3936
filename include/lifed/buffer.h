/* A growing run of bytes, always followed by a zero so that text can be read in place. */
#pragma once

#include "lifed/work.h"

/* Zeroed is empty; `data` is NULL until something is added. */
typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

/* Makes room for `extra` more bytes and returns where they go. The caller adds to `size`. */
char *buffer_reserve(Buffer *buffer, Work *work, size_t extra);
bool buffer_append(Buffer *buffer, Work *work, const void *bytes, size_t size);
bool buffer_append_text(Buffer *buffer, Work *work, const char *text);
/* Decimal, and several times faster than buffer_printf. */
bool buffer_append_integer(Buffer *buffer, Work *work, int64_t value);
bool buffer_printf(Buffer *buffer, Work *work, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Leaves it empty and ready for use. */
void buffer_free(Buffer *buffer);
