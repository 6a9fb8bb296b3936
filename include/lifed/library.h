/* The named patterns: those built in, and a user's own. Immutable once open. */
#pragma once

#include "lifed/format.h"

typedef struct {
    const char *name;  /* from the file's name, such as "gosper-glider-gun" */
    const char *kind;  /* its folder, such as "guns" */
    const char *title; /* never empty */
    const char *description;
    Pattern pattern;
} LibraryEntry;

typedef struct Library Library;

/* `folder` may be NULL. A file in it that cannot be read is logged and left out. */
Library *library_open(Work *work, const char *folder);
void library_close(Library *library);

size_t library_count(const Library *library);
const LibraryEntry *library_at(const Library *library, size_t index);
/* NULL if there is none. */
const LibraryEntry *library_find(const Library *library, const char *name);
