/* Counting the last move bit-sliced.
 *
 * One position at a time, finding the plays takes hundreds of instructions and mispredicts several
 * branches. So positions wait in a queue for their king's square, and a full queue is transposed,
 * until a vector holds one bit of every position. One pass through the circuit of board.h, king.h
 * and checks.h then counts the mirrored plays of them all. Scalar code takes the few positions that
 * the circuit cannot count, and those that may have a mate. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_QUEUES_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_QUEUES_H

#include "games/chess/mirror/sliced/checks.h"
#include "games/chess/mirror/tally.h"

/* Ordinary men have fewer plays than this, even with 15 pawns, and so a lane's count fits a byte.
 */
enum { MOST_ORDINARY_PLAYS = 240, KING_SQUARES = 24 };

typedef struct {
    _Alignas(64) MirrorKey keys[LANE_COUNT + MOST_ORDINARY_PLAYS + SPARE_KEYS];
    uint32_t weights[LANE_COUNT + MOST_ORDINARY_PLAYS + 48];
    size_t count;
} Queue;

typedef struct {
    Queue queues[KING_SQUARES];
    SlicedBoard board;
    Reach reach;
    KingLines lines;
    Lanes promotions[32], king_moves[DIRECTIONS];
    Tally tally;
} LastMove;

/* A promoting pawn may have stood between its new square and a king on rank 6, and two pawns may
 * promote on one square. The circuit leaves both to scalar code. */
ALWAYS_INLINE void split_promotions(LastMove *last, Square king)
{
    for (int file = 0; file < 8; file++) {
        Lanes lanes = last->reach.pawn_once[56 + file];
        last->lines.irregular |= rank_of(king) == 2 ? lanes : last->reach.pawn_twice[56 + file];
        UNROLLED for (int piece = 0; piece < 4; piece++) last->promotions[8 * piece + file] = lanes;
    }
}

/* Settles what depends on the kings, after the reach is known. Returns the suspects of mate. */
ALWAYS_INLINE Lanes finish_moves(LastMove *last, Square king)
{
    UNROLLED for (int direction = 0; direction < DIRECTIONS; direction++) restore_pinned(
        &last->board, &last->lines.rays[direction], &last->reach, mirror_square(king), direction);
    find_king_moves(&last->board, &last->lines, &last->reach, king, last->king_moves);
    split_promotions(last, king);
    return remove_checks(&last->board, &last->lines, &last->reach, last->promotions, king);
}

static __attribute__((noinline)) void find_reach(LastMove *last)
{
    reach_sliders(&last->board, &last->reach);
    reach_knights(&last->board, &last->reach);
    reach_pawns(&last->board, &last->reach);
}

ALWAYS_INLINE Lanes find_moves_for(LastMove *last, Square king)
{
    survey_kings(&last->board, &last->lines, king);
    find_reach(last);
    return finish_moves(last, king);
}

/* The circuit is specialised for the squares on which the king mostly stands. */
static __attribute__((noinline)) Lanes find_moves(LastMove *last, Square king)
{
    switch (king) {
    case E1:
        return find_moves_for(last, E1);
    default:
        return find_moves_for(last, king);
    }
}

static inline LaneNumbers count_moves(const LastMove *last)
{
    const Reach *reach = &last->reach;
    const Lanes *own = last->board.own;
    LaneNumbers numbers = {0};
    const Lanes *halves[][2] = {
        {reach->queen, own},       {reach->queen + 32, own + 32},
        {reach->bishop, own},      {reach->bishop + 32, own + 32},
        {reach->knight_once, own}, {reach->knight_once + 32, own + 32},
        {reach->rook_once, own},   {reach->rook_twice, own},
    };
#pragma GCC unroll 1
    for (int i = 0; i < 8; i++)
        add_32_sets(&numbers, halves[i][0], halves[i][1]);
    const Lanes *others[] = {reach->pawn_once + 16, reach->pawn_twice + 16, last->promotions};
#pragma GCC unroll 1
    for (int i = 0; i < 3; i++)
        add_32_sets(&numbers, others[i], NULL);

    /* Two knights share at most two squares. */
    Knights shared = {NO_LANES, NO_LANES};
    for (Square square = 0; square < 64; square++) {
        Lanes lanes = reach->knight_twice[square] & ~own[square];
        shared = knights_joined(shared, (Knights){lanes, lanes});
    }
    add_carry(&numbers, 0, shared.odd);
    add_carry(&numbers, 1, shared.any & ~shared.odd);
    add_carry(&numbers, 3, add_eight_sets(&numbers, reach->pawn_once + 48));
    add_carry(&numbers, 3, add_eight_sets(&numbers, reach->pawn_twice + 48));
    add_carry(&numbers, 3, add_eight_sets(&numbers, last->king_moves));
    return numbers;
}

/* Counts the first LANE_COUNT positions of a queue, and removes them. */
static __attribute__((noinline)) void count_queue(LastMove *last, Square king)
{
    Queue *queue = &last->queues[king];
    board_load(&last->board, queue->keys, king);
    Lanes scalar = find_moves(last, king) | last->lines.irregular;
    LaneNumbers numbers = count_moves(last);
    UNROLLED for (int i = 0; i < 8; i++) numbers.bits[i] &= ~scalar;
    tally_add(last->tally, 1, weigh_numbers(numbers, queue->weights), 0);
    for (int word = 0; word < LANE_WORDS; word++)
        for (uint64_t lanes = scalar[word]; lanes;) {
            size_t index = key_of_lane(word, pop_square(&lanes));
            tally_position(last->tally, queue->keys[index], queue->weights[index]);
        }

    queue->count -= LANE_COUNT;
    memcpy(queue->keys, queue->keys + LANE_COUNT, queue->count * sizeof *queue->keys);
    memcpy(queue->weights, queue->weights + LANE_COUNT, queue->count * sizeof *queue->weights);
}

ALWAYS_INLINE void enqueue(LastMove *last, Square king, MirrorKey key, uint32_t weight)
{
    Queue *queue = &last->queues[king];
    queue->keys[queue->count] = key;
    queue->weights[queue->count] = weight;
    if (++queue->count == LANE_COUNT)
        count_queue(last, king);
}

static void last_move_start(LastMove *last, Tally tally)
{
    last->tally = tally;
    for (Square king = 0; king < KING_SQUARES; king++)
        last->queues[king].count = 0;
}

static void last_move_add(LastMove *last, MirrorKey key, Count weight)
{
    Symmetric position = key_decode(key);
    if (weight > UINT32_MAX || position.passed || !has_ordinary_men(&position))
        tally_position(last->tally, key, weight);
    else
        enqueue(last, position.king, key, (uint32_t)weight);
}

ALWAYS_INLINE void last_move_add_children(LastMove *last, MirrorKey key, const Symmetric *position,
                                          const Plays *plays, Count weight)
{
    if (weight > UINT32_MAX || !has_ordinary_men(position)) {
        tally_children(last->tally, key, position, plays, weight);
        return;
    }
    key = key_settled(key, position);
    Queue *queue = &last->queues[position->king];
    uint32_t *weights = queue->weights + queue->count;
    queue->count = (size_t)(write_plain_children(key, position, plays, queue->keys + queue->count) -
                            queue->keys);
    do {
        UNROLLED for (int i = 0; i < 48; i++) weights[i] = (uint32_t)weight;
        weights += 48;
    } while (weights < queue->weights + queue->count);
    if (queue->count >= LANE_COUNT)
        count_queue(last, position->king);

    for (Bitboard targets = plays->king; targets;) {
        Square to = pop_square(&targets);
        enqueue(last, to, king_child(key, position, to), (uint32_t)weight);
    }
    MirrorKey rare[MOST_CHILDREN];
    const MirrorKey *end = write_rare_children(key, position, plays, rare);
    for (const MirrorKey *child = rare; child < end; child++)
        last_move_add(last, *child, weight);
}

/* Fills each queue up with weightless bare kings. */
static void last_move_finish(LastMove *last)
{
    for (Square king = 0; king < KING_SQUARES; king++)
        while (last->queues[king].count)
            enqueue(last, king, key_of_man[KING][king], 0);
}

#endif
