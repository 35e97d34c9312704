#include "games/chess/merged/mirror/onward.h"

const ClassKernel mirror_class_kernel_portable = {.census = take_census};
