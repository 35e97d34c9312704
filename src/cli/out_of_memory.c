/* How the program ends when no memory is left even for its bookkeeping. Its checkpoints stand. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"

void alloc_exhausted(void)
{
    fputs("gamecensus: out of memory\n", stderr);
    _Exit(STATUS_FAILED);
}
