/* The kernel that takes 256 positions through the circuit at once. */
#include "games/chess/mirror/sliced/kernel.h"

_Static_assert(LANE_COUNT == 256, "this file is compiled for its own instruction set");

const MirrorBackend mirror_avx2 = SLICED_BACKEND;
