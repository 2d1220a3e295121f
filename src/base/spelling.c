#include "base/spelling.h"
#include "base/numbers.h"

#include <stdint.h>
#include <string.h>

enum {
    LONGEST = 127,
    SHORTEST_PREFIX = 3
};

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

size_t ga_spelling_distance(const char *typed, const char *name) {
    size_t typed_length = strlen(typed);
    size_t name_length = strlen(name);
    if (typed_length > LONGEST || name_length > LONGEST)
        return SIZE_MAX;

    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= name_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= typed_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= name_length; j++) {
            size_t replaced = above[j - 1] + (fold(typed[i - 1]) != fold(name[j - 1]));
            row[j] = ga_least(replaced, ga_least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && fold(typed[i - 1]) == fold(name[j - 2]) &&
                fold(typed[i - 2]) == fold(name[j - 1]))
                row[j] = ga_least(row[j], two_above[j - 2] + 1);
        }
    }

    const size_t *last = rows[typed_length % 3];
    size_t distance = last[name_length];
    if (typed_length >= SHORTEST_PREFIX && typed_length < name_length && last[typed_length] == 0)
        distance = 1;
    return distance <= ga_least((typed_length + 2) / 3, 3) ? distance : SIZE_MAX;
}

void ga_spelling_offer(struct ga_spelling *spelling, const char *name) {
    size_t distance = ga_spelling_distance(spelling->typed, name);
    if (distance != SIZE_MAX && (spelling->best == NULL || distance < spelling->distance)) {
        spelling->best = name;
        spelling->distance = distance;
    }
}
