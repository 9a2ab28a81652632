/* A set of files, whatever paths lead to them. */
#ifndef CLI_IO_FILE_SET_H
#define CLI_IO_FILE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

struct file_id {
    dev_t device;
    ino_t inode;
};

static inline struct file_id id_of(const struct stat *status)
{
    return (struct file_id){status->st_dev, status->st_ino};
}

static inline bool is_same_file(struct file_id a, struct file_id b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* All zeros is an empty set. */
struct file_set {
    struct file_id *slots; /* a free one is all zeros */
    size_t slot_count;
    size_t count;
};

/* False if it was there already. */
bool file_set_add(struct file_set *set, struct file_id id);

bool file_set_has(const struct file_set *set, struct file_id id);

void file_set_clear(struct file_set *set);

#endif
