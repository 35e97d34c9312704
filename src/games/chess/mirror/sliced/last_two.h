/* Counting the last two moves from short entries of the deepest level.
 *
 * Two in three children come from the move of a piece, and most of those have several parents among
 * the positions that were merged together. A table in the cache finds them for a fifth of what the
 * circuit would cost. The moves of pawns and of the king lead elsewhere, and go straight to the
 * queues. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LAST_TWO_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LAST_TWO_H

#include "games/chess/mirror/sliced/move_masks.h"
#include "games/chess/mirror/sliced/queues.h"
#include "games/chess/mirror/sliced/short_children.h"
#include "games/chess/mirror/sliced/short_table.h"

enum { MOST_TAGS = 256, CHILDREN_A_PARENT = 12 };

/* Parents with one king. The lowest byte of a key is its tag: the number of its pawns here. */
typedef struct {
    ShortEntry *entries;
    size_t count, tags;
    Bitboard pawns[MOST_TAGS];
} Parents;

typedef struct {
    LastMove last_move;
    Batch batch;
    MirrorKey others[MOST_TAGS]; /* the pawns and the king, by tag */
    _Alignas(64) ShortEntry children[TABLE_BATCH];
    /* Those of small groups wait, until they are enough to fill the circuit. */
    Parents waiting[KING_SQUARES];
} LastTwo;

/* A piece that stands on a pawn's pair of squares has just taken it. */
ALWAYS_INLINE MirrorKey child_key(const LastTwo *two, ShortKey key)
{
    MirrorKey pieces = short_key_pieces(key);
    __m128i planes = (__m128i)pieces;
    MirrorKey pairs = (MirrorKey)(_mm_shuffle_epi32(planes, 0x55 * STRAIGHT) |
                                  _mm_shuffle_epi32(planes, 0x55 * DIAGONAL));
    return pieces | (two->others[key_byte(key, KING_BYTE)] & ~pairs);
}

static __attribute__((noinline)) void queue_children(LastTwo *two, Square king,
                                                     const ShortEntry *children, size_t count)
{
    Queue *queue = &two->last_move.queues[king];
    for (size_t length; count; children += length, count -= length) {
        size_t first = queue->count;
        length = smaller(count, LANE_COUNT - first);
        for (size_t i = 0; i < length; i++) {
            queue->keys[first + i] = child_key(two, children[i].key);
            queue->weights[first + i] = children[i].weight;
        }
        if ((queue->count += length) == LANE_COUNT)
            count_queue(&two->last_move, king);
    }
}

static void queue_table(LastTwo *two, Square king, MergeTable *table)
{
    ShortEntry children[LANE_COUNT];
    for (size_t done = 0, length; done < table->count; done += length) {
        length = smaller(table->count - done, LANE_COUNT - two->last_move.queues[king].count);
        table_take_shorts(table, done, length, children);
        queue_children(two, king, children, length);
    }
    table->count = 0;
}

static __attribute__((noinline)) void merge_children(MirrorWorker *worker, LastTwo *two,
                                                     Square king, size_t count)
{
    if (!worker->merges) {
        queue_children(two, king, two->children, count);
        return;
    }
    if (table_room(&worker->table) < count)
        queue_table(two, king, &worker->table);
    table_add_short(&worker->table, two->children, count);
}

static __attribute__((noinline)) ShortEntry *
count_unmasked(MirrorWorker *worker, LastTwo *two, MirrorKey key, ShortEntry entry, ShortEntry *out)
{
    Plays plays;
    Bitboard targets[KEY_BYTES];
    find_plays_by_byte(key, entry.key, &plays, targets);
    tally_position(&worker->deepest, entry.weight, mirrored_count(&plays), plays.mates);
    last_move_add_pawn_and_king_moves(&two->last_move, key, &plays, entry.weight);
    return write_piece_moves(short_parent(entry), targets, ~0ULL, out);
}

/* `entries` are the batch's. Returns the new end of the children that are not yet merged. */
static __attribute__((noinline)) ShortEntry *count_batch(MirrorWorker *worker, LastTwo *two,
                                                         const ShortEntry *entries, uint64_t tags,
                                                         ShortEntry *out)
{
    const Batch *batch = &two->batch;
    MoveMasks masks;
    uint64_t lines = 0, mirrored = 0;
    for (size_t i = 0; i < batch->count; i++) {
        ShortEntry entry = {entries[i].key & (tags | ~0xffULL), entries[i].weight};
        if (masks_next(&masks, batch, i)) {
            Plays plays;
            Bitboard targets[KEY_BYTES];
            lines += entry.weight;
            mirrored += entry.weight * masks.counts[i % MASKED_TOGETHER];
            masked_targets(&masks, i, targets);
            out = write_piece_moves(short_parent(entry), targets, ~0ULL, out);
            masked_pawn_and_king_plays(&masks, batch, i, &plays);
            last_move_add_pawn_and_king_moves(&two->last_move, batch->keys[i], &plays,
                                              entry.weight);
        } else {
            out = count_unmasked(worker, two, batch->keys[i], entry, out);
        }
        if (out > two->children + TABLE_BATCH - MOST_PIECE_CHILDREN) {
            merge_children(worker, two, batch->king, (size_t)(out - two->children));
            out = two->children;
        }
    }
    tally_lines(&worker->deepest, lines);
    tally_plays(&worker->deepest, 1, mirrored, 0);
    return out;
}

/* `others` must be set. `tags` is 0xff if the keys have them, and 0 if they all are to have tag 0.
 */
static void count_parents(MirrorWorker *worker, LastTwo *two, Square king,
                          const ShortEntry *entries, size_t count, uint64_t tags)
{
    ShortEntry *out = two->children;
    table_open(&worker->table, CHILDREN_A_PARENT * count + TABLE_BATCH, sizeof(ShortEntry));
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        size_t length = smaller(count - first, LANE_COUNT);
        for (size_t i = 0; i < length; i++) {
            ShortKey key = entries[first + i].key;
            two->batch.keys[i] = short_key_pieces(key) | two->others[key & tags];
        }
        batch_start(&two->batch, king, length,
                    worker->finds_scalar ? NULL : two->last_move.circuit);
        out = count_batch(worker, two, entries + first, tags, out);
    }
    merge_children(worker, two, king, (size_t)(out - two->children));
    queue_table(two, king, &worker->table);
}

static void count_waiting(MirrorWorker *worker, LastTwo *two, Square king)
{
    Parents *parents = &two->waiting[king];
    for (size_t tag = 0; tag < parents->tags; tag++)
        two->others[tag] = key_of_pawns_and_king(parents->pawns[tag], king);
    count_parents(worker, two, king, parents->entries, parents->count, 0xff);
    parents->count = parents->tags = 0;
}

/* As MirrorBackend.count_short. */
static void last_two_add(MirrorWorker *worker, LastTwo *two, Bitboard pawns,
                         const ShortEntry *entries, size_t count)
{
    Square king = (Square)key_byte(entries->key, KING_BYTE);
    if (2 * count > worker->most_queued) {
        two->others[0] = key_of_pawns_and_king(pawns, king);
        count_parents(worker, two, king, entries, count, 0);
        return;
    }
    Parents *parents = &two->waiting[king];
    if (!parents->tags || parents->pawns[parents->tags - 1] != pawns)
        parents->pawns[parents->tags++] = pawns;
    for (size_t i = 0; i < count; i++)
        parents->entries[parents->count++] = (ShortEntry){
            with_lowest_byte(entries[i].key, (unsigned)parents->tags - 1), entries[i].weight};
    if (2 * parents->count > worker->most_queued || parents->tags == MOST_TAGS)
        count_waiting(worker, two, king);
}

#endif
