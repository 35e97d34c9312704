/* A key of a job. One table of these drives the flags, the job file, --help, validation and the
 * stored job. */
#ifndef GAMECENSUS_JOB_KEY_H
#define GAMECENSUS_JOB_KEY_H

#include <stdint.h>

#include "base/error.h"

typedef enum {
    KEY_INTEGER,  /* within [min, max] */
    KEY_BOOLEAN,  /* canonically "true" or "false" */
    KEY_WORD,     /* one of `choices` */
    KEY_SIZE,     /* bytes */
    KEY_DURATION, /* seconds */
    KEY_TEXT,     /* whatever `normalise` accepts */
    /* Over `names`. The second is one or more, separated by commas, and is not swept. */
    KEY_EXPRESSION,
    KEY_EXPRESSIONS,
    /* Lists, which a sweep runs through. Their canonical items are separated by commas. */
    KEY_INTEGER_LIST,
    KEY_WORD_LIST,
    KEY_TEXT_LIST, /* `normalise` sees one item at a time */
} KeyType;

typedef enum {
    ROLE_IDENTITY, /* says what is computed; cannot change on resume */
    ROLE_RUNNING,
    ROLE_OUTPUT,
    ROLE_SEQUENCE,
} KeyRole;

typedef struct {
    const char *name; /* lower case, with hyphens */
    KeyType type;
    KeyRole role;
    const char *fallback; /* the canonical default, or NULL for none */
    const char *help;     /* one short line */
    bool required;
    bool adopted; /* when it is not given, a stored job's value is accepted */
    /* It changes every configuration's result, and no column shows it. So two results are compared
     * only if they agree on it. */
    bool states_rule;
    /* The user gives a file's name, and the key's value is that file's text. */
    bool names_file;
    int64_t min, max;
    const char *const *choices; /* ended by NULL */
    const char *const *names;   /* that an expression may read; ended by NULL */
    /* Returns the one spelling of `text`, to be freed, or NULL with an error. */
    char *(*normalise)(const char *text, Error *error);
} Key;

#endif
