#include "games/chess/mirror/merge/bins.h"

enum { ARRIVALS_A_TASK = 1 << 17, FULL_ENTRY_COST = 4 };

/* NULL if no child came with that king. */
static const Bin *bin_of(const Group *group, uint32_t number)
{
    const Bin *bins = group->bins[number >> group->bin_bits];
    return bins ? &bins[number & ((1U << group->bin_bits) - 1)] : NULL;
}

static uint32_t next_king(const Group *group, uint32_t number)
{
    return ((number >> group->bin_bits) + 1) << group->bin_bits;
}

bool bins_add_tasks(const Group *group, PageArena *arena, WorkLane *lane)
{
    BinRange *range = NULL;
    size_t size = 0;
    for (uint32_t number = 0; number < (uint32_t)KING_SQUARES << group->bin_bits;) {
        const Bin *bin = bin_of(group, number);
        if (bin && bin->runs) {
            if (!range || size >= ARRIVALS_A_TASK) {
                if (!(range = page_arena_take(arena, sizeof *range)))
                    return false;
                *range = (BinRange){.group = group, .first = number};
                work_lane_add(lane, &range->item);
                size = 0;
            }
            range->end = number + 1;
            size += bin->shorts + (size_t)FULL_ENTRY_COST * bin->fulls;
        }
        number = bin ? number + 1 : next_king(group, number);
    }
    return true;
}

/* One thread at one task. Whatever fails, it leaves its table empty. */
typedef struct {
    const Destination *destination;
    SearchThread *thread;
    int index;
    Bitboard pawns;
    bool sifts; /* whether the region must be asked about each position */
    Block *block;
    bool ok;
} Merging;

static bool may_go_on(Merging *merging)
{
    const StopFlag *stop = merging->destination->stop;
    merging->ok &= !(stop && atomic_load_explicit((StopFlag *)stop, memory_order_relaxed));
    return merging->ok;
}

static void pass_on_fulls(Merging *merging)
{
    const Destination *to = merging->destination;
    SearchThread *thread = merging->thread;
    size_t count = thread->full_count;
    thread->full_count = 0;
    if (!count || !may_go_on(merging))
        return;
    if (to->level)
        merging->ok = level_add_full(to->level, merging->index, &merging->block, merging->pawns,
                                     thread->fulls, count);
    else
        to->workspace->backend->count_full(&thread->worker, thread->fulls, count);
}

static void keep_full(Merging *merging, Entry entry)
{
    const Destination *to = merging->destination;
    SearchThread *thread = merging->thread;
    if (merging->sifts && !region_wants(to->region, to->moves, entry.key))
        return;
    thread->fulls[thread->full_count++] = entry;
    if (thread->full_count == FULL_BATCH)
        pass_on_fulls(merging);
}

/* Drops the merged entries that are not wanted, and gives full keys to those that need them. */
static size_t sift_shorts(Merging *merging, uint64_t weight_limit)
{
    const Destination *to = merging->destination;
    ShortEntry *entries = merging->thread->merged;
    MirrorKey others =
        key_of_pawns_and_king(merging->pawns, (Square)key_byte(entries->key, KING_BYTE));
    size_t kept = 0;
    for (size_t i = 0; i < merging->thread->merged_count; i++) {
        MirrorKey key = short_key_pieces(entries[i].key) | others;
        entries[kept] = entries[i];
        if (entries[i].weight >= weight_limit)
            keep_full(merging, (Entry){key, entries[i].weight});
        else
            kept += !merging->sifts || region_wants(to->region, to->moves, key);
    }
    return kept;
}

static void pass_on_shorts(Merging *merging)
{
    const Destination *to = merging->destination;
    SearchThread *thread = merging->thread;
    uint64_t limit = to->level || thread->worker.moves_left == 2 ? SHORT_WEIGHT_LIMIT : 1, any = 0;
    size_t count = thread->merged_count;
    for (size_t i = 0; i < count; i++)
        any |= thread->merged[i].weight;
    if (count && (merging->sifts || any >= limit))
        count = sift_shorts(merging, limit);
    thread->merged_count = 0;
    if (!count || !may_go_on(merging))
        return;
    if (to->level)
        merging->ok = level_add_short(to->level, merging->index, &merging->block, merging->pawns,
                                      thread->merged, count);
    else
        to->workspace->backend->count_short(&thread->worker, merging->pawns, thread->merged, count);
}

/* Small bins are passed on together. */
static void empty_table_of_shorts(Merging *merging)
{
    SearchThread *thread = merging->thread;
    MergeTable *table = &thread->worker.table;
    table_take_shorts(table, 0, table->count, thread->merged + thread->merged_count);
    thread->merged_count += table->count;
    table->count = 0;
    if (thread->merged_count >= thread->worker.most_queued)
        pass_on_shorts(merging);
}

/* A bin that outgrows the table is merged in parts. A position may then be passed on twice, which
 * costs time and changes no sum. */
static void add_shorts(Merging *merging, const Bin *bin, ShortEntry *entries, size_t count)
{
    MergeTable *table = &merging->thread->worker.table;
    if (table_room(table) < count) {
        empty_table_of_shorts(merging);
        table_open(table, bin->shorts + (size_t)TABLE_BATCH, sizeof *entries);
    }
    merging->destination->workspace->backend->merge_short(table, entries, count);
}

/* Returns whether the bin has full entries too. A position's weight is the sum of those of its
 * parents' entries, which are far fewer than 2^24, so it cannot overflow here. */
static bool merge_shorts(Merging *merging, const Bin *bin)
{
    _Alignas(64) ShortEntry batch[TABLE_BATCH];
    size_t count = 0;
    bool has_fulls = false;
    table_open(&merging->thread->worker.table, bin->shorts, sizeof *batch);
    for (const Run *run = bin->runs; run && merging->ok; run = run->next) {
        __builtin_prefetch(run->next);
        has_fulls |= run->full;
        for (size_t done = 0, length; !run->full && done < run->count; done += length) {
            length = smaller(run->count - done, TABLE_BATCH - count);
            memcpy(batch + count, (const ShortEntry *)(run + 1) + done, length * sizeof *batch);
            if ((count += length) == TABLE_BATCH) {
                add_shorts(merging, bin, batch, count);
                count = 0;
            }
        }
    }
    if (count)
        add_shorts(merging, bin, batch, count);
    empty_table_of_shorts(merging);
    return has_fulls;
}

static void empty_table_of_fulls(Merging *merging)
{
    MergeTable *table = &merging->thread->worker.table;
    for (size_t i = 0; i < table->count; i++)
        keep_full(merging, table_take_full(table, i));
    table->count = 0;
}

static void merge_fulls(Merging *merging, const Bin *bin)
{
    MirrorWorker *worker = &merging->thread->worker;
    table_open(&worker->table, bin->fulls, sizeof(Entry));
    for (const Run *run = bin->runs; run && merging->ok; run = run->next)
        for (size_t i = 0; run->full && i < run->count; i++) {
            if (!table_room(&worker->table))
                empty_table_of_fulls(merging);
            worker->deepest.overflowed |=
                !table_add_full(&worker->table, &run_full_entries(run)[i]);
        }
    merging->ok &= !worker->deepest.overflowed;
    empty_table_of_fulls(merging);
}

bool bins_merge(const Destination *destination, int thread, const BinRange *range)
{
    const Group *group = range->group;
    Merging merging = {.destination = destination,
                       .thread = destination->workspace->threads[thread],
                       .index = thread,
                       .pawns = group->pawns,
                       .sifts = !region_is_by_pawns(destination->region, destination->moves),
                       .ok = true};
    bool shortens = merging.thread->worker.arrivals.shortens;
    for (uint32_t number = range->first; number < range->end && merging.ok;) {
        const Bin *bin = bin_of(group, number);
        if (bin && bin->runs && (!shortens || merge_shorts(&merging, bin)))
            merge_fulls(&merging, bin);
        uint32_t king_end = next_king(group, number);
        number = bin ? number + 1 : king_end;
        if (number == king_end)
            pass_on_shorts(&merging);
    }
    pass_on_shorts(&merging);
    pass_on_fulls(&merging);
    return may_go_on(&merging);
}
