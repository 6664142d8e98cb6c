// The floating-point mode of a thread: rounding, flush-to-zero, denormals-are-zero, traps and the x87's
// precision. It is read after every call of a kernel, so the registers are read inline, and written only
// when they must change.
#pragma once

#include <cfenv>
#include <cstdint>

namespace danbi::runtime {

// A default FloatMode is the mode in which a C program starts.
class FloatMode {
public:
    static FloatMode current();
    void set() const;

    bool operator==(const FloatMode &) const = default;

private:
#if defined(__x86_64__)
    static constexpr std::uint32_t exception_flags = 0x3f;
    std::uint32_t sse_ = 0x1f80;
    std::uint16_t x87_ = 0x37f;
#elif defined(__aarch64__)
    std::uint64_t control_ = 0;
#else
    int rounding_ = FE_TONEAREST;
#endif
};

// The memory clobbers keep these instructions on their side of a kernel's call.
#if defined(__x86_64__)
inline FloatMode FloatMode::current()
{
    FloatMode mode;
    asm volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(mode.sse_), "=m"(mode.x87_) : : "memory");
    mode.sse_ &= ~exception_flags;
    return mode;
}

inline void FloatMode::set() const
{
    // The x87 would trap on a flag that earlier code has left, as soon as this mode unmasks it.
    asm volatile("ldmxcsr %0\n\tfnclex\n\tfldcw %1" : : "m"(sse_), "m"(x87_) : "memory");
}
#elif defined(__aarch64__)
inline FloatMode FloatMode::current()
{
    FloatMode mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode.control_) : : "memory");
    return mode;
}

inline void FloatMode::set() const
{
    asm volatile("msr fpcr, %0" : : "r"(control_) : "memory");
}
#else
inline FloatMode FloatMode::current()
{
    FloatMode mode;
    mode.rounding_ = std::fegetround();
    return mode;
}

inline void FloatMode::set() const
{
    std::fesetround(rounding_);
}
#endif

// Changes from the default mode to `mode`.
inline void enter_float_mode(const FloatMode &mode)
{
    if (mode != FloatMode()) [[unlikely]]
        mode.set();
}

// Changes back to the default mode, and gives the one that was in force.
inline FloatMode leave_float_mode()
{
    const FloatMode left = FloatMode::current();
    if (left != FloatMode()) [[unlikely]]
        FloatMode().set();
    return left;
}

// Keeps the default mode in force while it lives, and then brings back the one from before.
class DefaultFloatMode {
public:
    DefaultFloatMode() = default;
    ~DefaultFloatMode() { enter_float_mode(before_); }
    DefaultFloatMode(const DefaultFloatMode &) = delete;
    DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

private:
    FloatMode before_ = leave_float_mode();
};

} // namespace danbi::runtime
