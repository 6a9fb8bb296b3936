#include "lifed/library.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lifed/embedded.h"
#include "lifed/log.h"
#include "span.h"

static const char BUILT_IN[] = "patterns/";
static const char OWN_KIND[] = "own";

enum {
    LABEL_SIZE = 65,
    MAX_ENTRIES = 10000,
    MAX_FILE_SIZE = 64 << 20,
    MAX_DEPTH = 8,
    MAX_DESCRIPTION = 1000,
};

/* The entry's texts point into the rest. */
typedef struct {
    LibraryEntry entry;
    bool built_in;
    char name[LABEL_SIZE], kind[LABEL_SIZE];
    char description[];
} Item;

struct Library {
    Item **items; /* by kind, then by name */
    size_t count, capacity;
};

/* "Gosper Gun.rle.gz" gives "gosper-gun", which is safe in an address. */
static void make_label(Span text, char label[LABEL_SIZE]) {
    size_t length = 0;
    for (; !span_is_empty(text) && length < LABEL_SIZE - 1; text.at++) {
        if (isalnum((unsigned char)*text.at)) {
            label[length++] = (char)tolower((unsigned char)*text.at);
        } else if (length && label[length - 1] != '-') {
            label[length++] = '-';
        }
    }
    label[length - (length && label[length - 1] == '-')] = '\0';
}

static Span without_extension(const char *file) {
    Span stem = span_of(file);
    if (span_size(stem) > 3 && strcmp(stem.end - 3, ".gz") == 0) {
        stem.end -= 3;
    }
    const char *dot = memrchr(file, '.', span_size(stem));
    return (Span){file, dot ? dot : stem.end};
}

static Item **find_slot(const Library *library, const char *name) {
    for (size_t i = 0; i < library->count; i++) {
        if (strcmp(library->items[i]->name, name) == 0) {
            return &library->items[i];
        }
    }
    return NULL;
}

static void item_free(Item *item) {
    pattern_release(&item->entry.pattern);
    budget_free(item);
}

/* Takes over the pattern. */
static Item *item_create(Work *work, Span kind, const char *file, Pattern *pattern) {
    Span comments = span_of(notes_comments(pattern->notes));
    size_t size = strnlen(comments.at, MAX_DESCRIPTION) + 1;
    Item *item = work_alloc_zeroed(work, 1, sizeof *item + size);
    if (!item) {
        pattern_release(pattern);
        return NULL;
    }
    make_label(without_extension(file), item->name);
    make_label(kind, item->kind);
    span_copy(comments, item->description, size);
    for (char *end = strchr(item->description, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    const char *title = notes_name(pattern->notes);
    item->entry = (LibraryEntry){item->name, *item->kind ? item->kind : OWN_KIND,
                                 *title ? title : item->name, item->description, *pattern};
    return item;
}

/* Takes over the item. A user's pattern replaces a built-in one of the same name. */
static void add_item(Library *library, Work *work, Item *item) {
    Item **same = find_slot(library, item->name);
    if (!*item->name) {
        work_fail(work, ERROR_INVALID, "Its name has no ASCII letter or digit.");
    } else if (same && (*same)->built_in) {
        item_free(*same);
        *same = item;
    } else if (same) {
        work_fail(work, ERROR_CONFLICT, "Another file already has the name \"%s\".", item->name);
    } else if (library->count == MAX_ENTRIES) {
        work_fail(work, ERROR_TOO_MANY, "The library is full at %d patterns.", MAX_ENTRIES);
    } else if (work_reserve(work, &library->items, &library->capacity, library->count + 1,
                            sizeof(Item *))) {
        library->items[library->count++] = item;
    }
    if (!work_ok(work)) {
        item_free(item);
    }
}

static void add_built_in(Library *library, Work *work) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path && work_ok(work); file++) {
        Span path = span_of(file->path);
        Pattern pattern;
        if (span_take(&path, BUILT_IN) &&
            pattern_read(work, file->data, file->size, NULL, &pattern)) {
            const char *slash = strrchr(file->path, '/');
            Item *item = item_create(work, (Span){path.at, slash}, slash + 1, &pattern);
            if (item) {
                item->built_in = true;
                add_item(library, work, item);
            }
        }
    }
}

static void add_file(Library *library, Work *work, const char *path, const char *kind) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        work_fail(work, ERROR_SYSTEM, "%s.", strerror(errno));
        return;
    }
    Pattern pattern;
    if (pattern_read_file(work, descriptor, MAX_FILE_SIZE, NULL, &pattern)) {
        Item *item = item_create(work, span_of(kind), strrchr(path, '/') + 1, &pattern);
        if (item) {
            add_item(library, work, item);
        }
    }
    close(descriptor);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* A file's kind is the name of the folder that holds it. */
static void add_folder(Library *library, Work *work, const char *folder, const char *kind,
                       int depth) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        work_fail(work, ERROR_SYSTEM, "The pattern folder \"%s\" cannot be read: %s.", folder,
                  strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        struct stat status;
        const char *name = entries[i]->d_name;
        if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path ||
            stat(path, &status) != 0) {
            work_fail(work, ERROR_SYSTEM, "It cannot be reached.");
        } else if (S_ISREG(status.st_mode)) {
            add_file(library, work, path, kind);
        } else if (S_ISDIR(status.st_mode) && depth < MAX_DEPTH) {
            add_folder(library, work, path, name, depth + 1);
        }
        if (!work_ok(work)) {
            log_warning("Left %s out of the library. %s", path, work->error.message);
            work_recover(work);
        }
        free(entries[i]);
    }
    free(entries);
}

static int compare_items(const void *a, const void *b) {
    const LibraryEntry *first = &(*(Item *const *)a)->entry;
    const LibraryEntry *second = &(*(Item *const *)b)->entry;
    int order = strcmp(first->kind, second->kind);
    return order ? order : strcmp(first->name, second->name);
}

Library *library_open(Work *work, const char *folder) {
    Library *library = work_alloc_zeroed(work, 1, sizeof *library);
    if (!library) {
        return NULL;
    }
    add_built_in(library, work);
    if (folder && work_ok(work)) {
        add_folder(library, work, folder, OWN_KIND, 0);
    }
    if (!work_ok(work)) {
        library_close(library);
        return NULL;
    }
    if (library->items) {
        qsort(library->items, library->count, sizeof(Item *), compare_items);
    }
    return library;
}

void library_close(Library *library) {
    if (library) {
        for (size_t i = 0; i < library->count; i++) {
            item_free(library->items[i]);
        }
        budget_free(library->items);
        budget_free(library);
    }
}

size_t library_count(const Library *library) {
    return library->count;
}

const LibraryEntry *library_at(const Library *library, size_t index) {
    return &library->items[index]->entry;
}

const LibraryEntry *library_find(const Library *library, const char *name) {
    Item **slot = find_slot(library, name);
    return slot ? &(*slot)->entry : NULL;
}
