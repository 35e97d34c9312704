/* What lies where in a file, as docs/format.md describes it, but for the rows themselves.
 * Failures stick to the Hdf. */
#ifndef GAMECENSUS_STORE_HDF5_LAYOUT_H
#define GAMECENSUS_STORE_HDF5_LAYOUT_H

#include "store/contents.h"
#include "store/hdf5/hdf.h"

#define FORMAT_NAME "gamecensus"
#define PART_STATE "part"

/* The group that holds the tables. */
static inline const char *layout_tables_group(bool complete)
{
    return complete ? "results" : "rows";
}

/* The header's share of the root and of /job. */
void layout_write_job(Hdf *hdf, const Header *header);
/* Its share of /units. */
void layout_write_plan(Hdf *hdf, hid_t units, const Header *header);
/* All of the header, whose parts then belong to the arena. */
Header layout_read_header(Hdf *hdf, bool complete, Arena *arena);

/* Its tables alone, which a part describes too. */
void layout_read_tables(Hdf *hdf, bool complete, Header *header, Arena *arena);

/* The rest of /units, and /attempts: some units, in rising order, and how each turned out. */
typedef struct {
    size_t count;
    uint64_t *units;
    Outcome *outcomes;
    Count *counters;      /* entry after entry */
    uint64_t *row_counts; /* entry after entry, one for every table */
    Attempt *attempts;
    size_t attempt_count;
} Entries;

/* Zeroed, with no attempts. */
Entries entries_new(const Header *header, size_t count);
void entries_free(Entries *entries);

void layout_write_entries(Hdf *hdf, hid_t units, const Header *header, const Entries *entries);
Entries layout_read_entries(Hdf *hdf, const Header *header);

#endif
