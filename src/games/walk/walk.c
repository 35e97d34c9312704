#include "games/walk/walk.h"

#include <inttypes.h>
#include <math.h>

#include "base/parse.h"

const char *const walk_board_names[] = {"spiral", "diagonal", "zigzag", "shell",
                                        "half",   "diamond",  NULL};
const char *const walk_stop_names[] = {"all", "first", NULL};
const char *const walk_choice_names[] = {"label", "euclid", "taxicab", "max", NULL};
const char *const walk_status_names[] = {"limit", "trapped", "stopped", NULL};
const char *const walk_rule_names[] = {"label",   "x", "y",     "here",       "dx", "dy", "last_dx",
                                       "last_dy", "n", "piece", "neighbours", "p",  NULL};

bool walk_fail_memory(const WalkRules *rules, uint64_t memory, int64_t terms, Error *error)
{
    char had[QUANTITY_TEXT_SIZE], needed[QUANTITY_TEXT_SIZE];
    double all = (double)memory * (double)rules->max_terms / fmax((double)terms, 1);
    return error_set(error, STATUS_FAILED,
                     "the walk outgrew its %s of memory after %" PRId64 " terms, and at this rate "
                     "needs %s to reach 'max-terms'; raise 'memory', or lower 'threads' (which "
                     "share it) or 'max-terms'",
                     format_size(memory, had), terms,
                     format_size((uint64_t)fmin(all, 0x1p63), needed));
}

bool walk_fail_reach(int64_t terms, Error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the walk leaves the squares within %d of the axes, beyond which labels could "
                     "overflow 64 bits; set 'max-terms' to %" PRId64 " or less",
                     BOARD_REACH, terms);
}
