/* The folders in which users and the installation keep files of one kind, such as plugins. The
 * working folder and the input's folder are never among them. */
#ifndef DC_SEARCH_PATH_H
#define DC_SEARCH_PATH_H

/* In the order of the search. */
struct dc_search_path {
    const char *variable;        /* of the environment, with a list of folders */
    const char *below_data_home; /* see dc_data_home */
    const char *below_prefix;    /* which is the folder that holds the program's bin/ */
};

/* The folders that are visited need not exist. */
void dc_visit_search_path(const struct dc_search_path *path,
                          void (*visit)(void *context, const char *folder), void *context);

#endif
