#include "games/chess/mirror/search.h"

#include <string.h>

#include "base/cpu.h"

MirrorKernel mirror_fastest_kernel(void)
{
    if (cpu_has_avx512())
        return MIRROR_AVX512;
    return cpu_has_avx2() ? MIRROR_AVX2 : MIRROR_PORTABLE;
}

bool mirror_search(MirrorKernel kernel, const MirrorSearch *search, Error *error)
{
    switch (kernel) {
#ifdef __x86_64__
    case MIRROR_AVX512:
        return mirror_search_avx512(search, error);
    case MIRROR_AVX2:
        return mirror_search_avx2(search, error);
#endif
    case MIRROR_MIXED: {
        MirrorSearch mixed = *search;
        mixed.unsketched = true;
        return mirror_search(mirror_fastest_kernel(), &mixed, error);
    }
    case MIRROR_REFERENCE:
        return mirror_search_reference(search, error);
    default:
        return mirror_search_portable(search, error);
    }
}

bool mirror_count(MirrorKernel kernel, MirrorSearch search, Count plays[], Count mates[],
                  Error *error)
{
    Count lines[MIRROR_MAX_DEPTH + 1] = {0};
    memset(plays, 0, (size_t)(search.depth + 1) * sizeof *plays);
    memset(mates, 0, (size_t)(search.depth + 1) * sizeof *mates);
    plays[0] = 1;
    search.split = 0;
    search.class = EVERY_POSITION;
    search.plays = plays;
    search.mates = mates;
    search.lines = lines;
    return mirror_search(kernel, &search, error);
}
