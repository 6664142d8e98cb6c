// A blocking source: each byte of standard input is an item.
#include "doze.gen.h"

#include <unistd.h>

danbi_status doze_fire(const doze_kernel *k)
{
    unsigned char byte;
    int64_t *out = read(STDIN_FILENO, &byte, 1) == 1 ? danbi_reserve_push(k->out, 1) : NULL;
    if (!out)
        return DANBI_DONE;
    *out = byte;
    danbi_commit_push(k->out);
    return DANBI_OK;
}
