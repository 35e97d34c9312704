/* Allocation. The program's bookkeeping uses the three calls that never return NULL. Whatever grows
 * with the user's job, and whatever a call of include/gamecensus can reach, uses malloc or
 * alloc_pages instead, and reports a failure as an Error. */
#ifndef GAMECENSUS_BASE_ALLOC_H
#define GAMECENSUS_BASE_ALLOC_H

#include <stddef.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Release these three with free. */
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_printf(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

/* What those three do when no memory is left. The program defines it, in cli/out_of_memory.c. The
 * public library does not, so it fails to link if one of its calls can come here. */
_Noreturn void alloc_exhausted(void);

/* Zeroed pages, huge where the system allows, that become resident when first touched.
 * NULL on failure. */
void *alloc_pages(size_t bytes);
void alloc_free_pages(void *pages, size_t bytes);

#endif
