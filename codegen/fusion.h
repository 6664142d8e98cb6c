// Chooses the loops that a program compiles.
//
// A kernel's code reaches its loop through link-time optimisation, so each file keeps its own macros and
// static names. All such files are then optimised again whenever one of them is saved. That must stay quick,
// so only small files take part, and only so many loops.
#pragma once

#include "graphs/analysis/loops.h"

namespace danbi::codegen {

struct Fusion {
    struct Group {
        std::size_t code; // This is an index into `codes`.
        std::vector<std::size_t> kernels;
    };

    std::vector<graphs::Loop> codes; // Each shape is compiled once, and named after its first group.
    std::vector<Group> groups;

    // These follow Plan::kernels, and are set only in cycles. See danbi_kernel_spec.
    std::vector<bool> only_copies, keeps_float_mode;

    std::vector<bool> is_inlined; // This follows Plan::functions.
};

// It reads the files of the kernels that could be fused.
Fusion choose_fusion(const graphs::Plan &plan);

} // namespace danbi::codegen
