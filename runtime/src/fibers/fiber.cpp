#include "fibers/fiber.h"

#include "base/error.h"
#include "base/system_limits.h"
#include "base/waiting.h"
#include "fibers/sanitizers.h"

#include <boost/context/detail/fcontext.hpp>
#include <cxxabi.h>
#include <sys/mman.h>

#include <cstdlib>
#include <utility>

#if DANBI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif
#if DANBI_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace danbi::runtime {

namespace context = boost::context::detail;

namespace {

// A guard region lets all stacks share one mapping, where a protected guard costs two for each stack. Linux
// has them from 6.13 on. Emulators accept any advice, so the guard is tried out.
bool guard(void *start)
{
    constexpr int populate_read = 22, guard_install = 102;
    return (madvise(start, stack_guard_size, guard_install) == 0 && madvise(start, 1, populate_read) != 0) ||
           mprotect(start, stack_guard_size, PROT_NONE) == 0;
}

char *map_stack(std::size_t size)
{
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void *mapping = mmap(nullptr, stack_guard_size + size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (mapping != MAP_FAILED && guard(mapping))
        return static_cast<char *>(mapping);
    if (mapping != MAP_FAILED)
        munmap(mapping, stack_guard_size + size);
    throw Error(exit_stuck, "cannot make a stack of ", byte_size(size), ": ", limit_reached());
}

} // namespace

struct Fiber::Entry {
    // The stack is used again for each run of the body, which keeps it warm.
    [[noreturn]] static void run(context::transfer_t from)
    {
        Fiber &fiber = *static_cast<Fiber *>(from.data);
        fiber.arrive(from.fctx);
        for (;;) {
            fiber.body_(fiber.argument_);
            fiber.suspend();
        }
    }
};

Fiber::Fiber(std::size_t stack_size, Body body, void *argument)
    : mapping_(map_stack(stack_size)), stack_size_(stack_size), body_(body), argument_(argument)
{
    restart();
}

Fiber::~Fiber()
{
#if DANBI_ADDRESS_SANITIZER
    ASAN_UNPOISON_MEMORY_REGION(stack_bottom(), stack_size_);
#elif DANBI_THREAD_SANITIZER
    __tsan_destroy_fiber(shadow_);
#endif
    munmap(mapping_, stack_guard_size + stack_size_);
}

void Fiber::restart()
{
#if DANBI_ADDRESS_SANITIZER
    ASAN_UNPOISON_MEMORY_REGION(stack_bottom(), stack_size_);
    shadow_ = nullptr;
#elif DANBI_THREAD_SANITIZER
    if (shadow_)
        __tsan_destroy_fiber(shadow_);
    shadow_ = __tsan_create_fiber(0);
#endif
    context_ = context::make_fcontext(mapping_ + stack_guard_size + stack_size_, stack_size_, Entry::run);
    exceptions_ = {};
    abandoned_ = false;
}

void Fiber::resume()
{
    assert(Lock::none_held());
    if (abandoned_)
        restart();
    void *const target = context_;
    auto &of_thread = *reinterpret_cast<Exceptions *>(abi::__cxa_get_globals());
    std::swap(of_thread, exceptions_);
#if DANBI_ADDRESS_SANITIZER
    void *own_shadow = nullptr;
    __sanitizer_start_switch_fiber(&own_shadow, stack_bottom(), stack_size_);
#elif DANBI_THREAD_SANITIZER
    caller_shadow_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(shadow_, 0);
#endif
    context_ = context::jump_fcontext(target, this).fctx;
#if DANBI_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(own_shadow, nullptr, nullptr);
#endif
    std::swap(of_thread, exceptions_);
}

void Fiber::suspend()
{
    leave(false);
}

void Fiber::abandon()
{
    leave(true);
    std::abort();
}

void Fiber::leave(bool for_good)
{
    assert(Lock::none_held());
    abandoned_ = for_good;
    void *const target = caller_;
#if DANBI_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(for_good ? nullptr : &shadow_, caller_stack_, caller_stack_size_);
#elif DANBI_THREAD_SANITIZER
    __tsan_switch_to_fiber(caller_shadow_, 0);
#endif
    arrive(context::jump_fcontext(target, nullptr).fctx);
}

void Fiber::arrive(void *caller)
{
    caller_ = caller;
#if DANBI_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(shadow_, &caller_stack_, &caller_stack_size_);
#endif
}

} // namespace danbi::runtime
