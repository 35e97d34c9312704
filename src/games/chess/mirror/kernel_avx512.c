/* The kernel that takes 512 positions through the circuit at once. */
#include "games/chess/mirror/sliced/kernel.h"

_Static_assert(LANE_COUNT == 512, "this file is compiled for its own instruction set");

const MirrorBackend mirror_avx512 = SLICED_BACKEND;
