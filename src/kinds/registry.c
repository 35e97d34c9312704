#include "kinds/kind.h"

const Kind *const kinds[] = {
    NULL,
};
