/* Trapped-knight walks: pieces leap in turn to the best open square until they cannot move. */
#ifndef GAMECENSUS_GAMES_WALK_WALK_H
#define GAMECENSUS_GAMES_WALK_WALK_H

#include "base/expression/expression.h"
#include "games/walk/board.h"

enum { WALK_MAX_PARTS = 32, WALK_MAX_PIECES = 100, WALK_MAX_VISITS = UINT16_MAX };
#define WALK_MAX_TERMS INT64_C(1000000000000000000)

typedef enum { STOP_ALL, STOP_FIRST, STOP_COUNT } WalkStop;
typedef enum { CHOOSE_LABEL, CHOOSE_EUCLID, CHOOSE_TAXICAB, CHOOSE_MAX, CHOOSE_COUNT } WalkChoice;
typedef enum { WALK_LIMIT, WALK_TRAPPED, WALK_STOPPED } WalkStatus;

/* The words for those values, each list ended by NULL. */
extern const char *const walk_board_names[],
    *const walk_stop_names[], *const walk_choice_names[], *const walk_status_names[];

/* What `prefer` and `allow` can read, as places in walk_rule_names. */
enum {
    RULE_LABEL,
    RULE_X,
    RULE_Y,
    RULE_HERE,
    RULE_DX,
    RULE_DY,
    RULE_LAST_DX,
    RULE_LAST_DY,
    RULE_N,
    RULE_PIECE,
    RULE_NEIGHBOURS,
    RULE_P,
    RULE_NAME_COUNT,
};
extern const char *const walk_rule_names[];

/* A piece with the leaps of all its parts. The part m:n goes m squares along either axis and n
 * along the other. */
typedef struct {
    int part_count; /* 1 to WALK_MAX_PARTS */
    struct {
        int64_t m, n; /* 0 to BOARD_MAX_LEAP, and not both 0 */
    } parts[WALK_MAX_PARTS];
} Leaper;

/* The walkers trust these ranges. */
typedef struct {
    WalkBoard board;
    Leaper leaper;
    WalkStop stop;
    WalkChoice choose;
    const Expressions *prefer; /* or NULL; with it, `choose` is CHOOSE_LABEL */
    const Expression *allow;   /* or NULL */
    int64_t p;
    int64_t visits;                  /* 1 to WALK_MAX_VISITS */
    int64_t max_terms;               /* no fewer than the distinct starts */
    int piece_count;                 /* 1 to WALK_MAX_PIECES */
    int64_t starts[WALK_MAX_PIECES]; /* 1 to BOARD_MAX_START */
} WalkRules;

/* How a path ended: the merged path, or one piece's own. */
typedef struct {
    int64_t terms, last;
    WalkStatus status;
} WalkEnd;

typedef struct {
    WalkEnd merged;
    int64_t largest;
    int first_trapped; /* from 1, or -1 */
    WalkEnd pieces[WALK_MAX_PIECES];
} WalkResult;

/* One term of the merged path. */
typedef struct {
    int64_t n, piece; /* from 1 */
    int64_t square;
    Point point;
} WalkTerm;

/* Carries a walk's state to or from wherever it is kept, a few words at a time. */
typedef struct WordChannel {
    bool (*carry)(struct WordChannel *channel, uint64_t *words, size_t count, Error *error);
} WordChannel;

/* A walk between two moves. */
typedef struct PausedWalk {
    int64_t terms;
    /* Writes all that the walk needs to go on. NULL from the reference walker. */
    bool (*save)(struct PausedWalk *walk, WordChannel *to, Error *error);
} PausedWalk;

typedef struct {
    uint64_t memory; /* for the record of visits */
    /* Both are optional, and end the walk by failing. `observe` sees each term in order. `pause` is
     * called before the first move, and then every millisecond or so. */
    bool (*observe)(void *context, const WalkTerm *term, Error *error);
    bool (*pause)(void *context, PausedWalk *walk, Error *error);
    void *context;
    /* For the fast walker: a state that was saved under the same rules, to go on from. Or NULL. */
    WordChannel *resume;
} WalkMeans;

/* A walker fails with STATUS_FAILED when it outgrows its memory, a piece would pass BOARD_REACH or
 * a rule has no value. `allow` is evaluated for every square one leap away that is on the board and
 * has a visit left, the first of `prefer` for each that it allows, and a later one only
 * for squares that are tied so far. A walker leaves nothing allocated.
 */
typedef bool Walker(const WalkRules *rules, const WalkMeans *means, WalkResult *result,
                    Error *error);

Walker walk_fast, walk_reference;

/* The walkers' own failures, after `terms` terms. Both return false. */
bool walk_fail_memory(const WalkRules *rules, uint64_t memory, int64_t terms, Error *error);
bool walk_fail_reach(int64_t terms, Error *error);

#endif
