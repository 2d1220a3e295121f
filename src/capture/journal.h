/* How hooked processes tell `genaware run` what they do.
 *
 * `run` creates an empty file and names it in GENAWARE_JOURNAL. Each process appends entries of the
 * form "<event letter><pid> <text>\0" in one write. A capture in flight holds a shared flock on the
 * file, so `run` has all dumps once it gets the exclusive one.
 *
 * The hook prints its problems on stderr itself, with or without a journal. Without one it also
 * prints each dump's path, and at exit why nothing triggered. Nothing here allocates. */
#ifndef GA_CAPTURE_JOURNAL_H
#define GA_CAPTURE_JOURNAL_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum ga_journal_event {
    GA_JOURNAL_WATCHING = 'W', /* the path of its history, which is removed if it never collects */
    GA_JOURNAL_IGNORED = 'I',  /* why a process is not watched: GENAWARE_CMD, or an SDK tool */
    GA_JOURNAL_DUMP = 'D',     /* the path of a whole dump */
    GA_JOURNAL_SPOOL = 'S',    /* the path of a spool that was kept in place of a dump */
    GA_JOURNAL_CORE = 'C',     /* the path of a whole core dump */
    GA_JOURNAL_HANDED_OVER = 'H', /* the same, only because no converter could be started */
    GA_JOURNAL_PROFILE = 'F', /* the path of a profile, which may be rewritten or rotated away */
    GA_JOURNAL_CENSUS = 'N',  /* after an attach: the path of a spool to take a census of */
    GA_JOURNAL_PROBLEM = 'P', /* a message, already printed */
};

struct ga_journal {
    const char *path; /* NULL when there is none */
    uint64_t pid;     /* of the application */
    bool silent;      /* after an attach, when its stderr is none of our business */
};

/* For the program: sets disk aside for a new journal, since entries that do not fit are lost in
 * silence. False, with errno set, if there is none. */
bool ga_journal_reserve(int fd);

/* False if there is no journal, or it is gone. */
bool ga_journal_add(const struct ga_journal *journal, enum ga_journal_event event,
                    const char *text);

/* Prints "genaware: ..." as one line on stderr, unless that would block or fail. */
void ga_journal_say(const char *format, ...) GA_PRINTF(1);

/* Prints a problem and adds it to the journal. */
void ga_journal_problem(const struct ga_journal *journal, const char *format, ...) GA_PRINTF(2);

/* Takes the shared lock, which lasts until the returned descriptor is closed. -1 without one. */
int ga_journal_hold(const struct ga_journal *journal);

struct ga_journal_entry {
    enum ga_journal_event event;
    uint64_t pid;
    const char *text; /* points into the bytes */
};

/* Parses the entry at *position of a journal's bytes and moves past it. False at the end. */
bool ga_journal_next(const char *bytes, size_t length, size_t *position,
                     struct ga_journal_entry *entry);

#endif
