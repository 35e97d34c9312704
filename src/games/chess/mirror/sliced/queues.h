/* Counting the last move. Positions wait in a queue for their king's square, until there are
 * enough of them for the circuit. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_QUEUES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_QUEUES_H

#include "games/chess/mirror/full_keys.h"
#include "games/chess/mirror/sliced/circuit.h"
#include "games/chess/mirror/sliced/mate_test.h"

/* Ordinary men have at most 10 + 27 + 2 * (13 + 14 + 8) plays of pieces, and 12 for each of 8
 * pawns. Any more pawns have 4 each, in place of a piece. So a lane's count fits a byte.
 *
 * A queue is counted once it has LANE_COUNT, and up to QUEUE_SPARE may be written before that. */
enum { QUEUE_SPARE = 64, LEFTOVER_BATCH = 1024 };

typedef struct {
    _Alignas(64) MirrorKey keys[LANE_COUNT + QUEUE_SPARE];
    uint64_t weights[LANE_COUNT + QUEUE_SPARE];
    size_t count;
} Queue;

typedef struct {
    MirrorKey key;
    uint64_t weight;
    Bitboard target; /* for SUSPECTED */
} Leftover;

/* What is left: all the plays, the mates on one square, or the plays of the discoverers. */
enum { UNCOUNTED, SUSPECTED, DISCOVERED, LEFTOVER_KINDS };

typedef struct {
    Queue queues[KING_SQUARES];
    /* What the circuit leaves to scalar code, whose tables and branches are dear to warm up. */
    Leftover leftovers[LEFTOVER_KINDS][LEFTOVER_BATCH + LANE_COUNT];
    size_t leftover_count[LEFTOVER_KINDS];
    Circuit *circuit;
    MoveTally *tally;
} LastMove;

/* Takes up to MATES_TESTED_TOGETHER, and reads that many. */
static void count_suspected(MoveTally *tally, const Leftover *suspects, size_t count)
{
    MateCases cases;
    for (size_t i = 0; i < MATES_TESTED_TOGETHER; i++)
        mate_case_set(&cases, i, planes_of(&suspects[i].key), suspects[i].target);
    uint64_t mates = 0, undecided = 0, given = ~0ULL >> (64 - count);
    for (size_t i = 0; i < count; i += LANE_WORDS) {
        uint64_t some;
        undecided |= test_mates(&cases, i, &some) << i;
        mates |= some << i;
    }
    for (mates &= given; mates;)
        tally_plays(tally, suspects[pop_square(&mates)].weight, 0, 1);
    for (undecided &= given; undecided;) {
        const Leftover *one = &suspects[pop_square(&undecided)];
        Symmetric position = key_decode(one->key);
        tally_plays(tally, one->weight, 0, mates_on(&position, first_square(one->target)));
    }
}

static __attribute__((noinline)) void count_leftovers(LastMove *last)
{
    for (size_t i = 0; i < last->leftover_count[UNCOUNTED]; i++) {
        const Leftover *one = &last->leftovers[UNCOUNTED][i];
        count_plays(last->tally, one->key, one->weight);
    }
    for (size_t i = 0; i < last->leftover_count[SUSPECTED]; i += MATES_TESTED_TOGETHER)
        count_suspected(last->tally, &last->leftovers[SUSPECTED][i],
                        smaller(last->leftover_count[SUSPECTED] - i, MATES_TESTED_TOGETHER));
    for (size_t i = 0; i < last->leftover_count[DISCOVERED]; i++) {
        const Leftover *one = &last->leftovers[DISCOVERED][i];
        Symmetric position = key_decode(one->key);
        Plays plays;
        find_discoverer_plays(&position, &plays);
        tally_plays(last->tally, one->weight, mirrored_count(&plays), plays.mates);
    }
    memset(last->leftover_count, 0, sizeof last->leftover_count);
}

/* Counts the first LANE_COUNT positions of a queue, and removes them. */
static __attribute__((noinline)) void count_queue(LastMove *last, Square king)
{
    Queue *queue = &last->queues[king];
    Lanes scalar = circuit_run(last->circuit, queue->keys, king);
    LaneNumbers numbers = circuit_count(last->circuit);
    FOR_UNROLLED (int i = 0; i < 8; i++)
        numbers.bits[i] &= ~scalar;
    Count lines = 0;
    tally_plays(last->tally, weigh_numbers(numbers, queue->weights, &lines), 1, 0);
    tally_lines(last->tally, lines);
    Lanes suspected = last->circuit->suspects.once & ~scalar;
    Lanes discovered = last->circuit->lines.discovered & ~scalar;
    uint16_t lanes[LANE_COUNT + 4];
    for (size_t i = 0, count = list_lanes(scalar | suspected | discovered, lanes); i < count; i++) {
        int word = lanes[i] / 64, lane = lanes[i] % 64, index = key_of_lane(word, lane);
        size_t kind =
            (suspected[word] >> lane & 1) * SUSPECTED + (discovered[word] >> lane & 1) * DISCOVERED;
        last->leftovers[kind][last->leftover_count[kind]++] =
            (Leftover){queue->keys[index], queue->weights[index],
                       bit(suspected_square(last->circuit, king, word, lane))};
    }
    const size_t *counts = last->leftover_count;
    if (counts[UNCOUNTED] + counts[SUSPECTED] + counts[DISCOVERED] >= LEFTOVER_BATCH)
        count_leftovers(last);

    queue->count -= LANE_COUNT;
    memcpy(queue->keys, queue->keys + LANE_COUNT, queue->count * sizeof *queue->keys);
    memcpy(queue->weights, queue->weights + LANE_COUNT, queue->count * sizeof *queue->weights);
}

ALWAYS_INLINE void enqueue(LastMove *last, Square king, MirrorKey key, uint64_t weight)
{
    Queue *queue = &last->queues[king];
    queue->keys[queue->count] = key;
    queue->weights[queue->count] = weight;
    if (++queue->count == LANE_COUNT)
        count_queue(last, king);
}

static void last_move_start(LastMove *last, Circuit *circuit, MoveTally *tally)
{
    last->circuit = circuit;
    last->tally = tally;
    memset(last->leftover_count, 0, sizeof last->leftover_count);
    for (Square king = 0; king < KING_SQUARES; king++)
        last->queues[king].count = 0;
}

static void count_by_scalar_code(LastMove *last, MirrorKey key, Count weight)
{
    tally_lines(last->tally, weight);
    count_plays(last->tally, key, weight);
}

static void last_move_add(LastMove *last, MirrorKey key, Count weight)
{
    if (key_is_ordinary(key) && weight <= UINT64_MAX)
        enqueue(last, key_king(key), key, (uint64_t)weight);
    else
        count_by_scalar_code(last, key, weight);
}

/* Fills each queue up with weightless bare kings. */
static void last_move_finish(LastMove *last)
{
    for (Square king = 0; king < KING_SQUARES; king++) {
        Queue *queue = &last->queues[king];
        while (queue->count >= SMALLEST_BATCH)
            enqueue(last, king, key_tables.of_man[KING][king], 0);
        for (size_t i = 0; i < queue->count; i++)
            count_by_scalar_code(last, queue->keys[i], queue->weights[i]);
    }
    count_leftovers(last);
}

#endif
