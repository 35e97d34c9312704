#include "kinds/kind.h"

extern const Kind perft_kind;
extern const Kind wythoff_kind;
extern const Kind walk_kind;

const Kind *const kinds[] = {
    &perft_kind,
    &wythoff_kind,
    &walk_kind,
    NULL,
};
