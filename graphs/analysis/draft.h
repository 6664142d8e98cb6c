// A kernel of C, the user's own or a pack's, on its way into the plan.
#pragma once

#include "graphs/analysis/sheet.h"

#include <fmt/core.h>

namespace danbi::graphs {

struct Draft {
    Sheet &sheet;
    const Kernel &kernel;
    const PackKernel *library = nullptr;
    Card card;
    PlanKernel planned;
    PlanFunction function;

    // These name inputs, which may not all exist yet: tie_to_inputs finishes them.
    struct Likeness {
        Site site;
        std::string like;
        std::size_t port = 0;
        bool is_input = false;
    };
    struct Typed {
        std::string port;
        PlanFact fact;
    };
    std::vector<Likeness> likenesses;
    std::vector<Typed> typed;
    std::size_t port_number = 0; // in its group, while one of a group's ports is being checked

    const Scope &scope() const { return sheet.scope; }
    Site at(std::string_view key) const { return {&kernel, nullptr, key}; }

    // A type from the manifest, with what it leaves open filled in. Empty after an error.
    std::string specialised(const std::string &type) const;
    void add_param(const std::string &name, Bound bound);

    // Makes a Tunable of a parameter that is live or has bounds, before anything refers to its `bound`.
    void declare(const Param &param, Bound &bound);

    // Whether the library kernel's port is optional, and the graph connects nothing to it.
    bool is_unused(const PackPort &port) const;

    // The input that `name` stands for in an expression or a `like`. A group's name gives one of its ports.
    std::string input_named(const std::string &name, std::string &fault) const;
};

void draft_own(Draft &draft);
void draft_library(Draft &draft, const Use &use);

// Steps of draft_library.
Bindings bind_library_params(Draft &draft);
void check_library_ports(Draft &draft, const Bindings &params);

// Adds the library kernel's parameters, of which some follow the stream. From then on, `params` refers to
// those that read the stream by their names.
void add_library_params(Draft &draft, Bindings &params);

// Binds a port's padding and the keys that describe its stream.
void bind_stream_keys(Draft &draft, const Port &port, const Bindings &params, bool is_input,
                      PlanRates &planned);

// Once the kernel has all its ports: finds those that its keys and its expressions name.
void tie_to_inputs(Draft &draft);

// These do nothing for none.
void set_stack(Draft &draft, const Value &stack);
void set_firings(Draft &draft, const Value &firings, const Bindings &params);

// `type` is what the field needs, or empty for any.
void add_buffer(Draft &draft, const BufferUse &use, std::string type);

// Refuses `field` unless it has its default.
template <class Type>
void forbid(const Scope &scope, const Kernel &kernel, std::string_view key, Type Kernel::*field,
            std::string_view whose)
{
    static const Kernel blank;
    if (kernel.*field != blank.*field)
        scope.error({&kernel, nullptr, key},
                    fmt::format("'{}' is {}, so it takes no '{}'", kernel.name, whose, key),
                    fix_in(&Graph::kernels, kernel.id, fmt::format("Remove '{}'", key),
                           [field](Kernel &edited) { edited.*field = blank.*field; }));
}

// Refuses the keys that describe the user's own C.
void forbid_own_keys(const Scope &scope, const Kernel &kernel, std::string_view whose);

// Types, rates and the kernel's form. `params` are those that the rates refer to.
void check_ports(Draft &draft, const std::vector<Port> &inputs, const std::vector<Port> &outputs,
                 const Bindings &params);

void check_port(Draft &draft, const Port &port, const Bindings &params, bool is_input);

// The names that the user's own kernel gives to the fields of its struct.
void check_field_names(const Scope &scope, const Kernel &kernel);

// Checks what the language of the kernel's file allows, and adds what it needs.
void check_language(Draft &draft);

// Finds the draft's function in the plan, and checks that they agree, or else adds it.
void share_function(Draft &draft);

// Once every function is known: gives each its unique name, and checks the names made from them.
void name_functions(const Scope &top);

} // namespace danbi::graphs
