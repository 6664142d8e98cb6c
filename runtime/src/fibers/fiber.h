// A stack that can be left and entered again, from any thread. This is the one place that switches
// stacks, so the sanitizers are told here.
//
// It uses Boost.Context's bare switch: boost::context::fiber unwinds a stack that it destroys, which C
// frames do not survive.
#pragma once

#include <cstddef>

namespace danbi::runtime {

// Every stack has this much unmapped room below it, so that even a large frame does not step over it.
constexpr std::size_t stack_guard_size = std::size_t{256} << 10;

class Fiber {
public:
    using Body = void (*)(void *argument);

    // Throws Error when there is no memory for the stack.
    Fiber(std::size_t stack_size, Body body, void *argument);
    ~Fiber();
    Fiber(const Fiber &) = delete;
    Fiber &operator=(const Fiber &) = delete;

    // Continues after the last suspend, or runs the body anew if it had returned or was abandoned.
    void resume();

    // The fiber itself calls these, and resume() then returns.
    void suspend();
    [[noreturn]] void abandon(); // This runs no destructors.

    const char *stack_bottom() const { return mapping_ + stack_guard_size; }

private:
    struct Entry;

    // The C++ ABI keeps this for each thread, as __cxa_eh_globals. A fiber has its own, so that it may wait
    // in a catch block, or in a destructor that an exception runs, and go on in another thread.
    struct Exceptions {
        void *caught = nullptr;
        unsigned uncaught = 0;
    };

    void restart();
    void leave(bool for_good);
    void arrive(void *caller);

    char *mapping_;
    std::size_t stack_size_;
    Body body_;
    void *argument_;
    void *context_ = nullptr;
    void *caller_ = nullptr;
    Exceptions exceptions_;
    bool abandoned_ = false;

    // Only the sanitizers need these.
    [[maybe_unused]] void *shadow_ = nullptr;
    [[maybe_unused]] void *caller_shadow_ = nullptr;
    [[maybe_unused]] const void *caller_stack_ = nullptr;
    [[maybe_unused]] std::size_t caller_stack_size_ = 0;
};

} // namespace danbi::runtime
