/* Allocation. Bookkeeping uses the calls that cannot fail: with no memory left even for that, the
 * process ends with status 1, and its checkpoints stand. Whatever grows with the user's job is
 * held against the `memory` key and uses malloc or alloc_pages, which report failure. */
#ifndef GAMECENSUS_BASE_ALLOC_H
#define GAMECENSUS_BASE_ALLOC_H

#include <stddef.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Release these three with free. */
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_printf(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

/* Zeroed pages, huge where the system allows, that become resident when first touched.
 * NULL on failure. */
void *alloc_pages(size_t bytes);
void alloc_free_pages(void *pages, size_t bytes);

#endif
