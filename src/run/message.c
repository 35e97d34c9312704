#include "run/message.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

Message *message_new(MessageType type, size_t unit, const void *body, size_t size)
{
    Message *message = alloc_zeroed(1, sizeof *message + size);
    message->type = type;
    message->unit = unit;
    message->size = size;
    if (body)
        memcpy(message->body, body, size);
    return message;
}

Message *message_from_error(MessageType type, size_t unit, const Error *error)
{
    Message *message = message_new(type, unit, error->message, strlen(error->message) + 1);
    message->value = error->status;
    return message;
}

void message_to_error(const Message *message, Error *error)
{
    error_format(error, (Status)message->value, "%s", message->body);
}

Message *message_pop(MessageQueue *queue)
{
    Message *message = STAILQ_FIRST(queue);
    if (message)
        STAILQ_REMOVE_HEAD(queue, next);
    return message;
}

void message_clear(MessageQueue *queue)
{
    for (Message *message; (message = message_pop(queue));)
        free(message);
}
