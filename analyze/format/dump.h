/* What marks a dump, for its writer and its readers. docs/dump.md describes the format. */
#ifndef GA_FORMAT_DUMP_H
#define GA_FORMAT_DUMP_H

#define GA_DUMP_APPLICATION_ID 0x47454E41 /* "GENA" */
#define GA_DUMP_VERSION 1

#endif
