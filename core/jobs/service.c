#include "service.h"

#include "parent.h"

void dc_service_end_for_lack_of_memory(void)
{
    dc_vitals->is_out_of_memory = true;
    _Exit(EXIT_FAILURE);
}

struct dc_message *dc_service_receive(struct dc_service *service)
{
    struct dc_message_header header;
    if (!dc_parent_receive(&header, sizeof header))
        return NULL;
    struct dc_message *message = dc_message_create(&service->error, header);
    if (!message)
        dc_service_end_for_lack_of_memory();
    if (dc_parent_receive(message->bytes, header.length))
        return message;
    free(message);
    return NULL;
}

void dc_service_send(struct dc_marshal *marshal)
{
    dc_message_end(marshal, 0);
    if (marshal->error->failed)
        dc_service_end_for_lack_of_memory();
    dc_parent_send(marshal->bytes, marshal->length);
    marshal->length = 0;
}

void dc_service_advise(const char *input, const char *advice)
{
    struct dc_marshal message = {&(struct dc_error){0}};
    dc_message_begin(&message, DC_ADVICE_MESSAGE);
    dc_marshal_text(&message, input);
    dc_marshal_text(&message, advice);
    dc_service_send(&message);
    free(message.bytes);
}

static void send_input(struct dc_service *service, enum dc_message_kind kind,
                       struct dc_job_input *input)
{
    dc_message_begin(&service->outgoing, kind);
    dc_marshal_input(&service->outgoing, input, &service->plugins);
    dc_service_send(&service->outgoing);
}

struct dc_path dc_service_offer(struct dc_service *service, struct dc_job_input found)
{
    send_input(service, DC_FOUND_MESSAGE, &found);
    struct dc_message *answer = dc_service_receive(service);
    if (!answer)
        _Exit(EXIT_FAILURE);
    struct dc_marshal marshal = dc_message_open(&service->error, answer);
    const char *copy = dc_marshal_text(&marshal, NULL);
    const struct dc_path path = dc_path("%s", copy ? copy : "");
    free(answer);
    return path;
}

void dc_service_hand_over(struct dc_service *service, struct dc_job_input unpacked)
{
    send_input(service, DC_UNPACKED_MESSAGE, &unpacked);
}
