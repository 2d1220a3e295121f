/* Patterns and advice for the heap of a runtime that is written in C. */
#ifndef GA_ANALYSIS_PATTERNS_NATIVE_H
#define GA_ANALYSIS_PATTERNS_NATIVE_H

#include "analysis/finding.h"

/* Revises what ga_patterns_match gave a finding whose chain has been written, so that nothing in it
 * is about .NET. */
void ga_native_advise(struct ga_finding *finding);

#endif
