#include "names.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

const char *const COLOUR_NAMES[] = {"new", "survivor", "dead", "background", "grid", NULL};
const char *const TWIST_NAMES[] = {"left_right", "top_bottom", NULL};

enum {
    LONGEST_GUESS = 64,
    LETTERS_FOR_EACH_SLIP = 3
};

int names_find(Names names, const char *name) {
    for (int i = 0; names[i] != NULL; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

void names_join(Names names, const char *last_separator, char text[NAMES_TEXT_SIZE]) {
    size_t size = 0;
    text[0] = '\0';
    for (size_t i = 0; names[i] != NULL && size < NAMES_TEXT_SIZE; i++) {
        const char *separator = i == 0 ? "" : names[i + 1] == NULL ? last_separator : ", ";
        size += snprintf(text + size, NAMES_TEXT_SIZE - size, "%s%s", separator, names[i]);
    }
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or exchanged with the next, ignoring case.
 * Neither has more than LONGEST_GUESS. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    size_t slips[LONGEST_GUESS + 1][LONGEST_GUESS + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = i + j;
                continue;
            }
            size_t fewest = MIN(MIN(slips[i - 1][j], slips[i][j - 1]) + 1,
                                slips[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            bool exchanged = i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                             same_letter(a[i - 2], b[j - 1]);
            slips[i][j] = exchanged ? MIN(fewest, slips[i - 2][j - 2] + 1) : fewest;
        }
    }
    return slips[rows][columns];
}

void guess_consider(Guess *guess, const char *candidate) {
    size_t length = strlen(candidate);
    if (length > LONGEST_GUESS || strnlen(guess->given, LONGEST_GUESS + 1) > LONGEST_GUESS) {
        return;
    }
    size_t distance = edit_distance(guess->given, candidate);
    bool closest = guess->text[0] == '\0' || distance < guess->distance;
    if (closest && distance <= length / LETTERS_FOR_EACH_SLIP) {
        guess->distance = distance;
        snprintf(guess->text, sizeof guess->text, " Did you mean \"%s\"?", candidate);
    }
}

Guess guess_among(Names names, const char *given) {
    Guess guess = {.given = given};
    for (; *names != NULL; names++) {
        guess_consider(&guess, *names);
    }
    return guess;
}
