#include "campaign.h"

#include "logs.h"
#include "program.h"

void write_campaign(void)
{
    output_of(
        "mkdir -p in/day1 && cp '%s'/*.* . && cp modem.qmdl pipeline.dlf names.csv in/day1 && "
        "cp sysmon.bin in && gzip <workload.dlf >in/workload.gz && "
        "zip -q inner.zip sysmontlp.bin jobs.dlf metrics.csv && "
        "tar czf in/day2.tgz modem.dlf inner.zip pipeline.dlf",
        SOURCE_FOLDER "/fixtures");
    write_file("1", plain_records(3));
    write_file("2", plain_records(100));
    output_of("tar cf in/cut.tar 1 2 && truncate -s 2000 in/cut.tar");
}
