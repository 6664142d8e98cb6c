// A copy of a kernel's struct with new live values, on which the two hooks of a change are called.
#pragma once

#include "execution/context.h"
#include "execution/live_values.h"

#include <optional>

namespace danbi::runtime {

class ChangeCall {
public:
    // The kernel whose check_change this thread is running, if any. A crash on that thread names it.
    static const Kernel *checked_on_this_thread();

    // The kernel's own struct must not be written meanwhile.
    ChangeCall(Kernel &kernel, const LiveValues &values);

    // These two run kernel code, so no lock may be held. The first returns why the kernel refuses the values.
    std::optional<std::string> check();
    void make(std::uint64_t first_firing);

    // Gives the kernel the values for good. It needs the unit's lock, and no firing may be at work.
    void commit();

private:
    Context context_;
    LiveStorage storage_;
};

} // namespace danbi::runtime
