#include "games/chess/merged/chess/onward.h"

const ClassKernel chess_class_kernel_avx2 = {take_census, count_class};
