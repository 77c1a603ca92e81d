/* Windows runs only on little-endian processors. */
#define htole32(number) (number)
#define htole64(number) (number)
#define le64toh(number) (number)
