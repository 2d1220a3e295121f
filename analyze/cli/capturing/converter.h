/* `genaware import` as a clone starts it: makes the census, the dump or both, and reports to the
 * application's stderr and journal. capture/clone/convert.h has the contract. */
#ifndef GA_CLI_CAPTURING_CONVERTER_H
#define GA_CLI_CAPTURING_CONVERTER_H

/* Takes the value of GENAWARE_JOB, and gives an exit status. Conversions of one process take turns.
 * The spool is kept if its dump would not fit or fails, if memory runs short, and on SIGTERM. */
int ga_converter_run(const char *job_variable, const char *spool_path);

#endif
