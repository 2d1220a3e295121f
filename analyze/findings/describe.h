/* Puts shares into words: headlines, fingerprints, contents, chains and advice. */
#ifndef GA_FINDINGS_DESCRIBE_H
#define GA_FINDINGS_DESCRIBE_H

#include "findings/shares.h"
#include "findings/sites.h"

/* Fills an empty list with one finding for each share, in their order. False when memory runs
 * out. */
bool ga_describe_shares(struct ga_sites *sites, const struct ga_shares *shares,
                        ga_finding_list *findings);

#endif
