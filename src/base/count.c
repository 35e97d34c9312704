#include "base/count.h"

#include <string.h>

char *count_format(Count count, char text[COUNT_TEXT_SIZE])
{
    int length = 1;
    for (Count rest = count / 10; rest; rest /= 10)
        length++;
    memset(text, 0, COUNT_TEXT_SIZE);
    for (; length; count /= 10)
        text[--length] = (char)('0' + count % 10);
    return text;
}
