#include "games/chess/perft/search.h"

bool perft_search_avx2(Perft *perft, const PerftBoard *board, int depth, Count *nodes)
{
    return search(perft, board, depth, nodes);
}
