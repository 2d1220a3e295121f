/* SIGINT, SIGTERM and SIGHUP during an attach to a running process. They are counted, so that each
 * wait can decide how many it takes to end it. */
#ifndef GA_PROCESS_INTERRUPTS_H
#define GA_PROCESS_INTERRUPTS_H

/* A wait looks at the count at least this often. */
#define GA_INTERRUPTS_POLL_MS 100

void ga_interrupts_catch(void);
int ga_interrupts_count(void);

/* For long work that cannot look: the signal that reaches this count ends the program. 0 for none.
 */
void ga_interrupts_set_fatal(int count);

#endif
