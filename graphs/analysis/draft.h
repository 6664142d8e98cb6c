// A kernel of C, the user's own or a pack's, on its way into the plan.
#pragma once

#include "graphs/analysis/sheet.h"

namespace danbi::graphs {

struct Draft {
    Sheet &sheet;
    const Kernel &kernel;
    const PackKernel *library = nullptr;
    Card card;
    PlanKernel planned;
    PlanFunction function;

    const Scope &scope() const { return sheet.scope; }
    Site at(std::string_view key) const { return {&kernel, nullptr, key}; }

    // A type from the manifest, with the kernel's own in place of "$type". Empty if that is invalid.
    std::string specialised(const std::string &type) const;
    void add_param(const std::string &name, Bound bound);
};

// Types, rates and the kernel's form. `params` are those that the rates refer to.
void check_ports(Draft &draft, const std::vector<Port> &inputs, const std::vector<Port> &outputs,
                 const Bindings &params);

// The names that the user's own kernel gives to the fields of its struct.
void check_field_names(const Scope &scope, const Kernel &kernel);

// Finds the draft's function in the plan, and checks that they agree, or else adds it.
void share_function(Draft &draft);

// Once every function is known: gives each its unique name, and checks the names made from them.
void name_functions(const Scope &top);

} // namespace danbi::graphs
