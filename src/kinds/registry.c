#include "kinds/kind.h"

extern const Kind perft_kind;

const Kind *const kinds[] = {
    &perft_kind,
    NULL,
};
