#include "job/kind.h"

extern const Kind mirror_kind;
extern const Kind perft_kind;
extern const Kind positions_kind;
extern const Kind wythoff_kind;
extern const Kind walk_kind;

const Kind *const kinds[] = {
    &mirror_kind, &perft_kind, &positions_kind, &wythoff_kind, &walk_kind, NULL,
};
