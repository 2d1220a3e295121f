/* How much of each large array is in use. A list of numbers or a stream is one array, whose size
 * moves only when it doubles, so its size alone would hide a leak for half of a process's life. */
#ifndef GA_CLR_FILLS_H
#define GA_CLR_FILLS_H

#include "clr/profiler/metadata.h"
#include "clr/scan.h"

/* While naming: if the class is a collection that keeps a count beside an array, remembers where,
 * for later walks. */
void ga_clr_fills_learn(struct ga_clr_registry *registry, struct ga_clr_metadata *metadata,
                        ga_clr_class class, const struct ga_clr_class_info *info, const char *name);

/* In a walk. The first takes a collection of such a class. The second takes any large array, and
 * judges by where the zeros at its end begin. */
void ga_clr_fills_note_collection(struct ga_clr_scan *scan, uint64_t object,
                                  const struct ga_clr_counted_class *counted);
void ga_clr_fills_note_array(struct ga_clr_scan *scan, uint64_t object, uint64_t size);

/* Writes what was noted, after the objects. */
void ga_clr_fills_write(struct ga_clr_scan *scan);

#endif
