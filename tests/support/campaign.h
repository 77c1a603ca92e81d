/* A small field campaign, for the tests of batches. */
#ifndef CAMPAIGN_H
#define CAMPAIGN_H

/* 10 logs of every format, one of them damaged, an archive that is cut off, and 2 notes. */
enum { CAMPAIGN_INPUTS = 13 };

/* Into the folder `in`. */
void write_campaign(void);

#endif
