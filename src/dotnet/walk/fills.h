/* How much of each large array is in use. A list of numbers or a stream is one array, whose size
 * moves only when it doubles, so its size alone would hide a leak for half of a process's life. */
#ifndef GA_DOTNET_WALK_FILLS_H
#define GA_DOTNET_WALK_FILLS_H

#include "dotnet/walk/scan.h"

/* The first takes a collection that the registry knows as counted. The second takes any large
 * array, and judges by where the zeros at its end begin. */
void ga_clr_fills_note_collection(struct ga_clr_scan *scan, const uint8_t *object,
                                  const struct ga_clr_counted_class *counted);
void ga_clr_fills_note_array(struct ga_clr_scan *scan, uint64_t address, const uint8_t *object,
                             uint64_t size);

/* Writes what was noted, after the objects. */
void ga_clr_fills_write(struct ga_clr_scan *scan);

#endif
