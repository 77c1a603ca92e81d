/* Adds up a column of integers, in a log, a folder or an archive: total run.dlf spans cycles */
#include <diagconv/diagconv.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments)
{
    if (count != 4)
        return fputs("usage: total INPUT TABLE COLUMN\n", stderr), 2;
    const char *inputs[] = {arguments[1], NULL};
    const struct diagconv_log *log = diagconv_open(&(struct diagconv_request){.inputs = inputs});
    struct ArrowArrayStream stream;
    if (!log || log->error || diagconv_read(log, arguments[2], &stream) != 0)
        return fprintf(stderr, "%s\n", log && log->error ? log->error : "no such table"), 1;
    diagconv_close(log);

    struct ArrowSchema schema;
    if (stream.get_schema(&stream, &schema) != 0)
        return fprintf(stderr, "%s\n", stream.get_last_error(&stream)), 1;
    int64_t at = 0;
    while (at < schema.n_children && strcmp(schema.children[at]->name, arguments[3]) != 0)
        at++;
    if (at == schema.n_children || strcmp(schema.children[at]->format, "l") != 0)
        return fputs("no such column of integers\n", stderr), 1;
    schema.release(&schema);

    long long total = 0;
    for (struct ArrowArray batch; stream.get_next(&stream, &batch) == 0; batch.release(&batch)) {
        if (!batch.release) { /* the end */
            stream.release(&stream);
            return printf("%lld\n", total) < 0;
        }
        const uint8_t *is_present = batch.children[at]->buffers[0];
        const int64_t *values = batch.children[at]->buffers[1];
        for (int64_t row = 0; row < batch.length; row++)
            total += is_present[row / 8] >> row % 8 & 1 ? values[row] : 0;
    }
    return fprintf(stderr, "%s\n", stream.get_last_error(&stream)), 1;
}
