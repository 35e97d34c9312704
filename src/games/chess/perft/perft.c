#include "games/chess/perft/perft.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "games/chess/perft/kernel.h"

static PerftSearch *const searches[] = {
#ifdef __x86_64__
    [PERFT_AVX512] = perft_search_avx512,
    [PERFT_AVX2] = perft_search_avx2,
#endif
    [PERFT_PORTABLE] = perft_search_portable,
};

Perft *perft_new(uint64_t memory, Error *error)
{
    Perft *perft = calloc(1, sizeof *perft);
    if (!perft) {
        error_format(error, STATUS_FAILED, "out of memory");
        return NULL;
    }
    if (memory && !cache_open(&perft->cache, memory)) {
        error_format(error, STATUS_FAILED,
                     "the system refused %" PRIu64 " MiB for transpositions; lower 'memory'",
                     memory >> 20);
        free(perft);
        return NULL;
    }
    return perft;
}

void perft_free(Perft *perft)
{
    if (perft)
        cache_close(&perft->cache);
    free(perft);
}

PerftKernel perft_fastest_kernel(void)
{
    return cpu_has_avx512() ? PERFT_AVX512 : cpu_has_avx2() ? PERFT_AVX2 : PERFT_PORTABLE;
}

/* Each depth has a search of its own, so that a cache entry holds a single count. Together the
 * shallower ones cost a tenth of the last, or less. */
bool perft_count(Perft *perft, PerftKernel kernel, const Position *position, int depth,
                 const StopFlag *stop, Count nodes[], Error *error)
{
    PerftBoard board = board_from_position(position);
    perft->stop = stop;
    perft->error = error;
    nodes[0] = 1;
    for (int n = 1; n <= depth; n++)
        if (!searches[kernel](perft, &board, n, &nodes[n]))
            return false;
    return true;
}
