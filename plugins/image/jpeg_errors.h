// libjpeg reports a fault by a long jump, and damage that it can work round by a warning. These keep the
// message of either.
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct jpeg_fault {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    char text[JMSG_LENGTH_MAX]; // This is empty while all is well.
} jpeg_fault;

static inline void on_jpeg_error(j_common_ptr codec)
{
    jpeg_fault *fault = (jpeg_fault *)codec->err;
    if (fault->text[0] == '\0') // Earlier damage is the cause.
        fault->manager.format_message(codec, fault->text);
    longjmp(fault->escape, 1);
}

// Cameras write the oddities that are passed over here, and no pixel suffers from them.
static inline void on_jpeg_message(j_common_ptr codec, int level)
{
    jpeg_fault *fault = (jpeg_fault *)codec->err;
    const int code = fault->manager.msg_code;
    const bool is_in_header = codec->is_decompressor && ((j_decompress_ptr)codec)->input_scan_number == 0;
    const bool is_harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                             (code == JWRN_EXTRANEOUS_DATA && is_in_header);
    if (level < 0 && !is_harmless && fault->text[0] == '\0')
        fault->manager.format_message(codec, fault->text);
}

static inline struct jpeg_error_mgr *catch_jpeg_faults(jpeg_fault *fault)
{
    jpeg_std_error(&fault->manager);
    fault->manager.error_exit = on_jpeg_error;
    fault->manager.emit_message = on_jpeg_message;
    fault->text[0] = '\0';
    return &fault->manager;
}
