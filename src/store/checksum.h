/* The checksum of a unit's rows, as Outcome.rows_checksum holds it. A unit that is computed again
 * into this sink can be compared with the stored one while its rows go nowhere. Each RowsChecksum
 * may be used on any one thread. */
#ifndef GAMECENSUS_STORE_CHECKSUM_H
#define GAMECENSUS_STORE_CHECKSUM_H

#include <stdint.h>

#include "base/table.h"

typedef struct RowsChecksum RowsChecksum;

/* Borrows the tables. */
RowsChecksum *rows_checksum_new(const Table *tables, size_t table_count);
RowSink *rows_checksum_sink(RowsChecksum *checksum); /* which never fails */
uint64_t rows_checksum_end(RowsChecksum *checksum);  /* frees it */

#endif
