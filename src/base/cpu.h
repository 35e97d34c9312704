/* Whether this CPU can run the files compiled as *_avx2.c and *_avx512.c. */
#ifndef GAMECENSUS_BASE_CPU_H
#define GAMECENSUS_BASE_CPU_H

#include <stdbool.h>

bool cpu_has_avx2(void);
bool cpu_has_avx512(void);

#endif
