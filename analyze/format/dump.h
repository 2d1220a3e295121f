/* What marks a dump, for its writer and its readers. docs/dump.md describes the format. */
#ifndef GA_FORMAT_DUMP_H
#define GA_FORMAT_DUMP_H

#define GA_DUMP_APPLICATION_ID 0x47454E41 /* "GENA" */
#define GA_DUMP_VERSION 1

/* The most rows that a group has in largest_objects. */
#define GA_DUMP_LARGEST_OF_A_GROUP 5

#endif
