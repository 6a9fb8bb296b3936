/* Lists of names, each ended by NULL: the fields that a request takes, or the values of one. */
#pragma once

#include <stddef.h>

typedef const char *const *Names;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_NAMES ((const char *const[]){NULL})

/* Spellings that are both read and written. */
extern const char *const COLOUR_NAMES[]; /* by ColourRole */
extern const char *const TWIST_NAMES[];  /* by Board.twist_top_bottom */

/* -1 if it is not there. */
int names_find(Names names, const char *name);

enum {
    NAMES_TEXT_SIZE = 256
};

/* "a, b or c" with " or " as `last_separator`. */
void names_join(Names names, const char *last_separator, char text[NAMES_TEXT_SIZE]);

/* Finds what a misspelt name was meant to be. Start from `(Guess){.given = name}`. */
typedef struct {
    const char *given;
    size_t distance;
    char text[96]; /* ` Did you mean "name"?`, or empty */
} Guess;

void guess_consider(Guess *guess, const char *candidate);
Guess guess_among(Names names, const char *given);
