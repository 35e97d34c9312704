/* Trapped-knight walks: pieces leap in turn to the best open square until they cannot move. */
#ifndef GAMECENSUS_GAMES_WALK_WALK_H
#define GAMECENSUS_GAMES_WALK_WALK_H

#include "base/stop.h"
#include "games/walk/board.h"

enum { WALK_MAX_PIECES = 100, WALK_MAX_VISITS = UINT16_MAX };
#define WALK_MAX_TERMS INT64_C(1000000000000000000)

typedef enum { STOP_ALL, STOP_FIRST, STOP_COUNT } WalkStop;
typedef enum { CHOOSE_LABEL, CHOOSE_EUCLID, CHOOSE_TAXICAB, CHOOSE_MAX, CHOOSE_COUNT } WalkChoice;
typedef enum { WALK_LIMIT, WALK_TRAPPED, WALK_STOPPED } WalkStatus;

/* The words for those values, each list ended by NULL. */
extern const char *const walk_board_names[],
    *const walk_stop_names[], *const walk_choice_names[], *const walk_status_names[];

/* The walkers trust these ranges. */
typedef struct {
    WalkBoard board;
    int64_t leaper_m, leaper_n; /* 0 to BOARD_MAX_LEAP, and not both 0 */
    WalkStop stop;
    WalkChoice choose;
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

typedef struct {
    uint64_t memory; /* for the record of visits */
    const StopFlag *stop;
    /* Optional: sees each term in order, and ends the walk by failing. */
    bool (*observe)(void *context, const WalkTerm *term, Error *error);
    void *context;
} WalkMeans;

/* A walker fails with STATUS_FAILED when it outgrows its memory or a piece would pass BOARD_REACH,
 * and with STATUS_STOPPED on request. It leaves nothing allocated. */
typedef bool Walker(const WalkRules *rules, const WalkMeans *means, WalkResult *result,
                    Error *error);

Walker walk_fast, walk_reference;

/* The walkers' two failures, after `terms` terms. Both return false. */
bool walk_fail_memory(const WalkRules *rules, uint64_t memory, int64_t terms, Error *error);
bool walk_fail_reach(int64_t terms, Error *error);

#endif
