#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *required(void *memory)
{
    if (!memory)
        alloc_exhausted();
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return required(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *array, size_t count, size_t size)
{
    return required(reallocarray(array, count ? count : 1, size ? size : 1));
}

char *alloc_printf(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return required(length < 0 ? NULL : text);
}

void *alloc_pages(size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE); /* only a hint */
    return pages;
}

void alloc_free_pages(void *pages, size_t bytes)
{
    if (pages)
        munmap(pages, bytes);
}
