/* A suite: the positions of an EPD file, each with the counts that it should have. */
#ifndef GAMECENSUS_KINDS_CHESS_SUITE_H
#define GAMECENSUS_KINDS_CHESS_SUITE_H

#include "base/count.h"
#include "base/error.h"
#include "games/chess/position.h"

/* One count to make. */
typedef struct {
    int depth;
    bool of_mates;
    bool stated; /* by the line, and not only asked for by the key `depth` */
    Count expected;
} SuiteCount;

typedef struct {
    int64_t number; /* in the file, from 1 */
    Position position;
    SuiteCount *counts; /* owned; by depth, mates first */
    size_t count;
    size_t wanted; /* the first so many are within the key `depth`; 0 if the line is passed over */
} SuiteLine;

typedef struct Suite {
    SuiteLine *lines; /* owned */
    size_t line_count;
    int deepest; /* of the counts that are wanted */
} Suite;

typedef struct {
    bool mirror, x_fen;
    int depth; /* the key, or -1 */
} SuiteReading;

/* NULL with STATUS_USAGE and the number of the first line at fault. */
Suite *suite_read(const char *text, SuiteReading reading, Error *error);
void suite_free(Suite *suite);

/* The one spelling of the file, to be freed. Each position keeps its line's number. */
char *suite_spell(const Suite *suite);

#endif
