// What dynamic kernels keep doing: moving items in windows that no queue must grow for, and passing pieces.
#pragma once

#include <danbi/kernel.h>

#include <string.h>

// Enough items to make a call cheap, and few enough to stay in a core's cache.
static inline size_t items_per_call(size_t item_size)
{
    const size_t bytes = (size_t)256 << 10;
    return item_size < bytes ? bytes / item_size : 1;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Pushes `count` items as room appears. False if nothing reads them any more. A parallel kernel must have
// kept its ticket.
#define PUSH_ALL(out, items, count)                                                                          \
    ({                                                                                                       \
        const __typeof__(*(out)->danbi_item) *next_ = (items);                                               \
        size_t left_ = (count), room_ = 0;                                                                   \
        for (void *window_; left_ > 0 && (window_ = danbi_reserve_push_available(out, left_, &room_));) {    \
            memcpy(window_, next_, room_ * sizeof *next_);                                                   \
            danbi_commit_push(out);                                                                          \
            next_ += room_;                                                                                  \
            left_ -= room_;                                                                                  \
        }                                                                                                    \
        left_ == 0;                                                                                          \
    })

// Moves the items that have arrived, at most `most`, and gives their number. 0 once either side has ended.
#define PASS_SOME(in, out, most)                                                                             \
    ({                                                                                                       \
        size_t count_ = 0;                                                                                   \
        const void *items_ = danbi_reserve_pop_available(                                                    \
            in, smaller(most, items_per_call(sizeof *(in)->danbi_item)), &count_);                           \
        void *window_ = items_ ? danbi_reserve_push_available(out, count_, &count_) : NULL;                  \
        if (window_) {                                                                                       \
            memcpy(window_, items_, count_ * sizeof *(in)->danbi_item);                                      \
            danbi_commit_push(out);                                                                          \
        }                                                                                                    \
        if (items_)                                                                                          \
            danbi_commit_pop_some(in, window_ ? count_ : 0);                                                 \
        window_ ? count_ : 0;                                                                                \
    })

// Drops the items that have arrived, and gives their number, which is 0 at the end.
#define DISCARD_SOME(in)                                                                                     \
    ({                                                                                                       \
        size_t count_ = 0;                                                                                   \
        const bool has_items_ = danbi_reserve_pop_available(in, SIZE_MAX, &count_) != NULL;                  \
        if (has_items_)                                                                                      \
            danbi_commit_pop(in);                                                                            \
        has_items_ ? count_ : 0;                                                                             \
    })

// Pops the size of the next piece, and reserves its bytes for the caller to commit. NULL at the end.
static inline const uint8_t *reserve_piece(danbi_u32_input sizes, danbi_u8_input in, size_t *size)
{
    const uint32_t *next = danbi_reserve_pop(sizes, 1);
    if (!next)
        return NULL;
    *size = *next;
    danbi_commit_pop(sizes);
    return danbi_reserve_pop(in, *size);
}

// The size goes first, so that a reader can make room while a long piece is on its way.
static inline bool push_piece(danbi_u32_output sizes, danbi_u8_output out, const void *bytes, uint32_t size)
{
    uint32_t *announced = danbi_reserve_push(sizes, 1);
    if (!announced)
        return false;
    *announced = size;
    danbi_commit_push(sizes);
    danbi_keep_ticket(out);
    return PUSH_ALL(out, (const uint8_t *)bytes, size);
}
