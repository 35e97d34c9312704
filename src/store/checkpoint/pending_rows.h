/* Where drafts keep their rows until a checkpoint: nameless files, which vanish however the process
 * ends. A file's space comes back once it has been retired and its last draft is dropped. */
#ifndef GAMECENSUS_STORE_CHECKPOINT_PENDING_ROWS_H
#define GAMECENSUS_STORE_CHECKPOINT_PENDING_ROWS_H

#include "store/writer.h"

typedef struct Spool Spool;

/* Its files are made beside `path`, and only when there are rows. Borrows the header. */
Spool *spool_new(const char *path, const Header *header);
void spool_free(Spool *spool); /* after its drafts */

/* Later drafts go to a new file. */
void spool_retire(Spool *spool);

PendingRows *spool_pending_rows(Spool *spool);

/* Ends the writing, frees the buffers and gives the checksum of the rows. */
bool pending_rows_end(PendingRows *pending, uint64_t *rows_checksum, Error *error);

uint64_t pending_rows_row_count(const PendingRows *pending, size_t table);

/* Some rows of a sealed draft from `first` on, which hold until the next read from its spool; sets
 * *count. NULL on failure. */
const void *pending_rows_read(const PendingRows *pending, size_t table, uint64_t first,
                              size_t *count, Error *error);

#endif
