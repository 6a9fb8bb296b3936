/* What people call the objects that B3/S23 leaves most often. */
#pragma once

typedef struct {
    const char *code, *name;
} ObjectName;

/* Ends with a NULL code. */
extern const ObjectName OBJECT_NAMES[];

/* NULL for a code that has none. */
const char *object_name(const char *code);
