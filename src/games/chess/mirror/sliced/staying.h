/* The children of short entries that keep their parents' pawns. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_STAYING_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_STAYING_H

#include "games/chess/mirror/full_keys.h"
#include "games/chess/mirror/sliced/move_masks.h"
#include "games/chess/mirror/sliced/short_children.h"

_Static_assert(MOST_PIECE_CHILDREN + 10 <= SPARE_ARRIVALS, "the buffer holds a parent's children");

static void add_staying_batch(MirrorWorker *worker, const Batch *batch, const Run *run,
                              size_t first, Bitboard no_pawn, Ownership ownership)
{
    Arrivals *arrivals = &worker->arrivals;
    MoveMasks masks;
    uint64_t lines = 0, mirrored = 0;
    for (size_t i = 0; i < batch->count; i++) {
        ShortEntry entry = run_short_entry(run, first + i);
        Bitboard targets[KEY_BYTES];
        if (masks_next(&masks, batch, i)) {
            uint64_t weight = is_owned(ownership, batch->keys[i]) ? entry.weight : 0;
            lines += weight;
            mirrored += weight * masks.counts[i % MASKED_TOGETHER];
            masked_targets(&masks, i, targets);
        } else {
            Plays plays;
            find_plays_by_byte(batch->keys[i], entry.key, &plays, targets);
            if (is_owned(ownership, batch->keys[i]))
                tally_position(&worker->parents, entry.weight, mirrored_count(&plays), plays.mates);
        }
        ShortEntry *out = arrivals->shorts + arrivals->short_count;
        out = write_piece_moves(short_parent(entry), targets, no_pawn, out);
        out = write_king_moves(entry, targets[KING_BYTE] & no_pawn, out);
        arrivals->short_count = (size_t)(out - arrivals->shorts);
        arrivals_make_room(arrivals);
    }
    tally_lines(&worker->parents, lines);
    tally_plays(&worker->parents, 1, mirrored, 0);
}

static void add_staying_run(MirrorWorker *worker, Batch *batch, Circuit *circuit, const Run *run,
                            Bitboard pawns, Ownership ownership)
{
    MirrorKey others = key_of_pawns_and_king(pawns, run->king);
    for (size_t first = 0; first < run->count; first += LANE_COUNT) {
        size_t count = smaller(run->count - first, LANE_COUNT);
        for (size_t i = 0; i < count; i++)
            batch->keys[i] = short_key_pieces(run_short_keys(run)[first + i]) | others;
        batch_start(batch, run->king, count, circuit);
        add_staying_batch(worker, batch, run, first, ~mirror_set(pawns), ownership);
    }
}

#endif
