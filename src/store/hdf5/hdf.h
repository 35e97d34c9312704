/* The few shapes of HDF5 object that our files hold, each checked before it is read.
 *
 * Failure sticks, as with a FILE: once a call has failed the others do nothing and give zeros or
 * empty texts, so a caller may look at `failed` once, after many calls. After a failed read, HDF5
 * may keep half of an object in its cache, so to try again the file must be opened anew. */
#ifndef GAMECENSUS_STORE_HDF5_HDF_H
#define GAMECENSUS_STORE_HDF5_HDF_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

#include "store/arena.h"

typedef struct {
    hid_t root;
    bool writing;
    int level; /* of deflate */
    bool failed;
    int system_error;  /* the errno behind the failure; 0 where the content is at fault */
    char problem[256]; /* what failed first */
} Hdf;

/* Whether a file begins as HDF5 files do. Otherwise errno is 0, or says why it cannot be read. */
bool hdf_has_signature(const char *path);

/* Each of these needs hdf_close, even after a failure. */
Hdf hdf_create(const char *path, int level);
Hdf hdf_open(const char *path);
void hdf_close(Hdf *hdf);

/* Why it failed, in words. */
const char *hdf_problem(const Hdf *hdf);

void hdf_fail(Hdf *hdf, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Closes a group or an array. Accepts the result of a call that failed. */
void hdf_release(Hdf *hdf, hid_t object);

/* Creates or opens a group, as the file is being written or read. */
hid_t hdf_group(Hdf *hdf, hid_t parent, const char *name);

bool hdf_has_member(Hdf *hdf, hid_t group, const char *name);
/* Opens a member of any sort, to read its attributes. */
hid_t hdf_member(Hdf *hdf, hid_t group, const char *name);

/* The names of a group's members, or of its attributes, in the order of creation. */
Arena hdf_members(Hdf *hdf, hid_t group);
Arena hdf_attributes(Hdf *hdf, hid_t object);

/* Attributes. A text that is read belongs to the arena. */
void hdf_put_text(Hdf *hdf, hid_t object, const char *name, const char *text);
void hdf_put_integer(Hdf *hdf, hid_t object, const char *name, int64_t value);
bool hdf_has(Hdf *hdf, hid_t object, const char *name, H5T_class_t class);
char *hdf_get_text(Hdf *hdf, hid_t object, const char *name, Arena *arena);
int64_t hdf_get_integer(Hdf *hdf, hid_t object, const char *name);

typedef enum { CELL_SIGNED, CELL_UNSIGNED, CELL_REAL, CELL_TEXT } CellType;

/* A dataset of one dimension or, with `lanes`, two. */
typedef struct {
    CellType type;
    size_t size; /* of a cell: 8, or a text's width */
    uint64_t rows;
    size_t lanes; /* 0 for one dimension */
} Shape;

/* The extent and cell size of a stored dataset; the type is left 0. */
Shape hdf_measure(Hdf *hdf, hid_t group, const char *name);

/* Creates a dataset in chunks of `chunk_rows`, or opens one and insists on the shape. */
hid_t hdf_array(Hdf *hdf, hid_t group, const char *name, Shape shape, size_t chunk_rows);

/* Cells in memory, `stride` bytes apart. */
typedef struct {
    void *first;
    size_t stride;
} Cells;

/* One member of each struct in an array. */
#define CELLS(array, member) ((Cells){&(array)->member, sizeof *(array)})

/* Writes or reads the rows [first, first + count) of one lane. Fastest for a whole chunk. */
void hdf_transfer(Hdf *hdf, hid_t array, Shape shape, uint64_t first, size_t count, size_t lane,
                  Cells cells);

/* Writes or reads a whole dataset. Each lane's cells begin `lane_stride` bytes after the last's. */
void hdf_whole(Hdf *hdf, hid_t group, const char *name, Shape shape, Cells cells,
               size_t lane_stride);
/* The same, for one dimension of 64-bit numbers. */
void hdf_numbers(Hdf *hdf, hid_t group, const char *name, CellType type, size_t count, Cells cells);

#endif
