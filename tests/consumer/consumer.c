/* Prints perft at the depth given as its argument. */
#include <stdio.h>
#include <stdlib.h>

#include <gamecensus/chess.h>

int main(int argc, char **argv)
{
    char nodes[GAMECENSUS_COUNT_SIZE], message[256];
    int depth = argc > 1 ? atoi(argv[1]) : 1;
    int status = gamecensus_perft("startpos", depth, 64 << 20, nodes, message, sizeof message);
    if (status)
        fprintf(stderr, "%s\n", message);
    else
        puts(nodes);
    return status;
}
