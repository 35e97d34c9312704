#include "games/chess/merged/mirror/onward.h"

const ClassKernel mirror_class_kernel_avx2 = {.census = take_census};
