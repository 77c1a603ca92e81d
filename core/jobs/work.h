/* What a worker does with one input. */
#ifndef DC_WORK_H
#define DC_WORK_H

#include "service.h"

struct dc_work {
    struct dc_service *service;
    struct dc_job_input input;
    struct dc_model model;
    struct dc_outcome outcome;

    struct dc_path member_folder;
    struct dc_library checked;
};

/* Does the service's job on the input, and fills in the model and the outcome. */
void dc_work_do(struct dc_work *work);
/* Also frees the model. */
void dc_work_close(struct dc_work *work);

#endif
