/* Reads a file into a heap, with no analysis and no dump, and prints a line of NAME=NUMBER. */
#include "input/input.h"

#include <stdio.h>
#include <time.h>

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: read FILE\n", stderr);
        return 2;
    }
    struct ga_heap heap = {0};
    struct ga_error error;
    bool ok = ga_input_read(arguments[1], (struct ga_input_choice){0}, &heap, &error);
    if (ok)
        printf("nodes=%u edges=%u read_seconds=%f\n", heap.object_count, heap.ref_count,
               (double)clock() / CLOCKS_PER_SEC);
    else
        fprintf(stderr, "read: %s\n", error.text);
    ga_heap_free(&heap);
    return !ok;
}
