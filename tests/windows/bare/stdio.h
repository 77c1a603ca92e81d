/* Stands in for the header of MSVC, which is not at hand. */
typedef struct _iobuf FILE;
