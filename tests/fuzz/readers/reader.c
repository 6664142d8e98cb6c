// One of the io pack's text readers, whose input is the fuzzer's.
#include <unistd.h>

#define read(fd, bytes, size) reader_input(bytes, size)

#include READER_SOURCE // NOLINT(bugprone-suspicious-include)

danbi_status READER_RUN(const reader_params *params, danbi_port *out, danbi_port *out_sizes)
{
    kernel k = {.out_sizes = (void *)out_sizes, .out = (void *)out, .params = *params};
    danbi_status status = READER_HOOK(init)(&k);
    if (status != DANBI_OK)
        return status;
    while (status == DANBI_OK)
        status = READER_HOOK(fire)(&k);
    return READER_HOOK(finish)(&k) == DANBI_OK ? status : DANBI_FAILED;
}
