/* Where a route leaves the shortest path. Each is false when memory runs out. */
#ifndef GA_FINDINGS_DETOURS_H
#define GA_FINDINGS_DETOURS_H

#include "findings/routes.h"

/* Compiled code keeps pointers to the insides of whatever it is working on. Of the objects that
 * only stacks keep, those that another such object holds go up through that one. */
bool ga_detours_around_stacks(struct ga_routes *routes);

/* The nodes of a few lists in the base library go up through the list's owner. The shortest path to
 * one timer may lead through any other, and that to a ThreadLocal's value leads through the thread.
 * This comes last. */
bool ga_detours_through_owners(struct ga_routes *routes);

#endif
