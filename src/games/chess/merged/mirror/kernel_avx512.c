#include "games/chess/merged/mirror/onward.h"

const ClassKernel mirror_class_kernel_avx512 = {.census = take_census};
