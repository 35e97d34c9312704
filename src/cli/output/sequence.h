/* A view read as an integer sequence: terms with consecutive indices. */
#ifndef GAMECENSUS_CLI_OUTPUT_SEQUENCE_H
#define GAMECENSUS_CLI_OUTPUT_SEQUENCE_H

#include "cli/output/scan.h"

typedef struct {
    int64_t index;
    const char *value; /* in decimal; valid during the call */
} Term;

/* Takes a term. To end the sequence early, it sets *enough. */
typedef bool TermVisitor(void *context, Term term, bool *enough, Error *error);

/* Visits the terms in order. Indices that are not consecutive are STATUS_USAGE. `notice`, unless
 * NULL, hears why the sequence ends sooner than was asked. */
bool sequence_visit(Scan *scan, TermVisitor *visit, void *context, Notice *notice, Error *error);

/* Prints a b-file or the OEIS's comma list; or nothing, if an index within the view's
 * lookahead is out of turn. */
bool sequence_print(Scan *scan, Error *error);

#endif
