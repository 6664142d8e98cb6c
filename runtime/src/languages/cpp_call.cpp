// Catches what a C++ kernel throws, and finds where it was thrown.
//
// By the time a handler runs, the thrower's frames are gone. But the unwinder first searches for a handler
// with the stack still whole, and asks each frame's personality routine on its way. So a frame with a routine
// of ours lies between the kernel and the handler. This costs nothing until an exception leaves the kernel.
#include "execution/kernel.h"
#include "host/stack_trace.h"

#include <danbi/languages.h>

#include <cxxabi.h>
#include <execinfo.h>
#include <unwind.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace danbi::runtime {

namespace {

using ThrowFrames = std::vector<void *>;

// A destructor may wait while the stack unwinds, so the search and the handler need not run in one thread.
Lock unwinding_lock;
std::map<const void *, ThrowFrames> unwinding;
thread_local ThrowFrames frames_of_caught;

// It is not inlined, so that the thread's variable is looked up after the kernel's last wait.
[[gnu::noinline]] ThrowFrames take_frames_of_caught()
{
    return std::exchange(frames_of_caught, {});
}

// A sanitizer would give this function C++'s own personality routine.
[[gnu::noinline]] __attribute__((no_sanitize("address", "thread", "undefined")))
#ifdef __clang__
__attribute__((disable_sanitizer_instrumentation))
#endif
danbi_status call_and_note_throws(danbi_entry entry, const void *k, std::uintptr_t argument)
{
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && (defined(__x86_64__) || defined(__aarch64__))
    asm volatile(".cfi_personality 0x1b, danbi_note_throw"); // 0x1b stands for a 32-bit relative address.
#endif
    danbi_status status =
        reinterpret_cast<danbi_status (*)(const void *, std::uintptr_t)>(entry)(k, argument);
    asm volatile("" : "+r"(status)); // A tail call would remove this frame.
    return status;
}

std::string caught_text()
{
    const std::type_info *type = abi::__cxa_current_exception_type();
    const std::unique_ptr<char, decltype(&std::free)> name(
        type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr, std::free);
    const std::string type_name = name ? name.get() : "unknown";
    try {
        throw;
    } catch (const std::exception &exception) {
        return concat(type_name, ": ", exception.what());
    } catch (const std::string &text) {
        return text;
    } catch (const char *text) {
        return text ? text : "it threw a null pointer";
    } catch (...) {
        return "it threw an exception of type " + type_name;
    }
}

std::string exception_report(const std::string &text, const ThrowFrames &frames, const char *file)
{
    std::vector<TracedCall> calls = calls_at(frames);
    calls.erase(calls.begin(), std::ranges::find_if(calls, &TracedCall::is_in_kernel));
    if (calls.empty())
        return concat(file, ": ", text);
    std::string report = concat(calls.front().place, ": ", text, "\n", trace_text(calls));
    report.pop_back();
    return report;
}

} // namespace

extern "C" {

[[gnu::used, gnu::visibility("hidden")]] _Unwind_Reason_Code
danbi_note_throw(int, _Unwind_Action actions, std::uint64_t, _Unwind_Exception *exception, _Unwind_Context *)
{
    constexpr std::size_t most_frames = 64;
    ThrowFrames frames(actions & _UA_SEARCH_PHASE ? most_frames : 0);
    if (!frames.empty())
        frames.resize(static_cast<std::size_t>(backtrace(frames.data(), most_frames)));
    const LockGuard hold(unwinding_lock);
    if (actions & _UA_SEARCH_PHASE)
        unwinding[exception] = std::move(frames);
    else if (auto found = unwinding.extract(exception))
        frames_of_caught = std::move(found.mapped());
    return _URC_CONTINUE_UNWIND;
}

danbi_status danbi_call_cpp(danbi_entry entry, const void *k, uintptr_t argument, const char *file)
{
    try {
        return call_and_note_throws(entry, k, argument);
    } catch (...) {
        return danbi_firing_fail(static_cast<const KernelHead *>(k)->danbi_self, "%s",
                                 exception_report(caught_text(), take_frames_of_caught(), file).c_str());
    }
}

} // extern "C"

} // namespace danbi::runtime
