// io.list: reads the whole folder in `init`, so that its order is fixed and a bad path fails early.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for FNM_CASEFOLD and asprintf
#include "io_list.gen.h"

#include "../common/streams.h"
#include "../common/text/bytes.h"
#include "../common/text/c_locale.h"
#include "state.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>

typedef io_list_kernel kernel;

typedef struct listing {
    io_bytes paths; // an array of char *
    size_t pushed;
} listing;

static char **paths_of(const listing *self)
{
    return (char **)self->paths.data;
}

static size_t count_of(const listing *self)
{
    return self->paths.size / sizeof(char *);
}

static danbi_status add_folder(const kernel *k, listing *self, const char *folder);

// Links to folders are not followed, since they may form a loop.
static danbi_status add_entry(const kernel *k, listing *self, const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name) < 0)
        return danbi_fail(k, "out of memory");
    struct stat status;
    danbi_status result = DANBI_OK;
    if (k->params.recursive && name[0] != '.' && lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        result = add_folder(k, self, path);
    } else if (fnmatch(k->params.pattern, name, FNM_PERIOD | FNM_CASEFOLD) == 0) {
        const bool exists = stat(path, &status) == 0;
        if (!exists)
            danbi_warn(k, "%s is left out: %s", path, strerror(errno));
        result = exists && S_ISREG(status.st_mode) ? danbi_claim_input(k, path) : DANBI_DONE;
        if (result == DANBI_OK && io_append(&self->paths, (const void *)&path, sizeof path))
            return DANBI_OK;
        if (result == DANBI_OK)
            result = danbi_fail(k, "out of memory");
    }
    free(path);
    return result == DANBI_FAILED ? DANBI_FAILED : DANBI_OK;
}

static danbi_status add_folder(const kernel *k, listing *self, const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        return danbi_fail(k, "cannot list %s: %s", folder, strerror(errno));
    danbi_status status = DANBI_OK;
    for (int i = 0; i < count; ++i) {
        if (status == DANBI_OK)
            status = add_entry(k, self, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static danbi_status make_listing(const kernel *k, listing *self)
{
    locale_t earlier = io_enter_unicode_c_locale();
    const danbi_status status = add_folder(k, self, k->params.path);
    io_leave_c_locale(earlier);
    if (count_of(self) > 0)
        qsort(self->paths.data, count_of(self), sizeof(char *), compare_paths);
    return status;
}

static danbi_status free_listing(const kernel *k, listing *self)
{
    (void)k;
    for (size_t i = 0; i < count_of(self); ++i)
        free(paths_of(self)[i]);
    free(self->paths.data);
    return DANBI_OK;
}

IO_DEFINE_HOOKS(io_list, listing, make_listing, free_listing)

danbi_status io_list_fire(const kernel *k)
{
    listing *self = k->state;
    if (!self || self->pushed == count_of(self))
        return DANBI_DONE;
    if (self->pushed == 0)
        danbi_expect_items(k->out_sizes, count_of(self));
    const char *path = paths_of(self)[self->pushed++];
    return push_piece(k->out_sizes, k->out, path, strlen(path)) ? DANBI_OK : DANBI_DONE;
}
