// Between the io pack's text readers, which are C, and the fuzzers that stand in for the runtime.
#pragma once

#include <danbi/kernel.h>

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reader_params {
    const char *path, *columns, *separator, *decimal;
    int64_t skip;
    const char *header;
    bool index;
    const char *encoding;
    double sample_rate, centre_frequency;
    int64_t channels;
    bool flat;
} reader_params;

// Each is one whole run of a kernel.
typedef danbi_status reader_run(const reader_params *params, danbi_port *out, danbi_port *out_sizes);
reader_run read_text_u8, read_lines_u8, read_csv_f64, read_csv_i16, read_numbers_f64, read_numbers_i16;

// Takes the place of read(2).
ssize_t reader_input(void *bytes, size_t size);

#ifdef __cplusplus
}
#endif
