/* The calls of include/gamecensus/chess.h. */
#include "gamecensus/chess.h"

#include <stdio.h>

#include "games/chess/fen.h"
#include "games/chess/mirror/search.h"
#include "games/chess/mirror_rules.h"
#include "games/chess/perft/perft.h"

enum { MAX_DEPTH = PERFT_MAX_DEPTH };

_Static_assert((int)MAX_DEPTH == (int)MIRROR_MAX_DEPTH, "both calls take the same depths");
_Static_assert(GAMECENSUS_COUNT_SIZE == COUNT_TEXT_SIZE, "count_format fills the caller's text");

static bool read_arguments(const char *fen, int depth, Position *position, Error *error)
{
    if (depth < 0 || depth > MAX_DEPTH)
        return error_set(error, STATUS_USAGE, "depth is %d, outside 0..%d", depth, MAX_DEPTH);
    return fen_parse(fen ? fen : "", position, error);
}

static int report(const Error *error, char *message, size_t message_size)
{
    snprintf(message, message_size, "%s", error->message);
    return (int)error->status;
}

int gamecensus_perft(const char *fen, int depth, size_t memory, char nodes[GAMECENSUS_COUNT_SIZE],
                     char *message, size_t message_size)
{
    Position position;
    Error error;
    if (!read_arguments(fen, depth, &position, &error))
        return report(&error, message, message_size);
    Count counts[MAX_DEPTH + 1];
    Perft *perft = perft_new(memory, &error);
    bool counted =
        perft && perft_count(perft, perft_fastest_kernel(), &position, depth, NULL, counts, &error);
    perft_free(perft);
    if (!counted)
        return report(&error, message, message_size);
    count_format(counts[depth], nodes);
    return STATUS_OK;
}

int gamecensus_mirror(const char *fen, int depth, size_t memory, char plays[GAMECENSUS_COUNT_SIZE],
                      char mates[GAMECENSUS_COUNT_SIZE], char *message, size_t message_size)
{
    MirrorSearch search = {.depth = depth, .merge = memory > 0};
    Error error;
    if (!read_arguments(fen, depth, &search.root, &error) ||
        !mirror_check_start(&search.root, &error))
        return report(&error, message, message_size);
    size_t least = mirror_least_memory(depth);
    MirrorSearcher *searcher = mirror_searcher_new(mirror_fastest_kernel(), depth, 1,
                                                   memory > least ? memory : least, &error);
    Count all_plays[MAX_DEPTH + 1], all_mates[MAX_DEPTH + 1];
    bool counted = searcher && mirror_count(searcher, search, all_plays, all_mates, &error);
    mirror_searcher_free(searcher);
    if (!counted)
        return report(&error, message, message_size);
    count_format(all_plays[depth], plays);
    count_format(all_mates[depth], mates);
    return STATUS_OK;
}
