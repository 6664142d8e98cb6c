// Keeps C names apart. The wiring sees every function's header at once, and all of them are linked
// with the C library, so a name that is fine in one kernel's file may not be fine there.
#pragma once

#include "graphs/analysis/plan.h"

#include <unordered_map>
#include <unordered_set>

namespace danbi::codegen {

// The names that one C scope has used.
class Scope {
public:
    Scope() = default;
    Scope(std::initializer_list<std::string> taken) : taken_(taken) {}

    // Takes the next free one of NAME, NAME_2, NAME_3..., with other characters than C's as underscores.
    std::string claim(std::string_view wanted) { return claim_prefix(wanted, {""}); }

    // The same, for a prefix that must be free with each of these endings.
    std::string claim_prefix(std::string_view wanted, const std::vector<std::string> &endings);

private:
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::size_t> numbers_tried_; // by stem
};

struct Symbols {
    std::vector<std::string> prefixes; // what each of Plan::functions is called when it is linked
    Scope wiring;                      // holds all that their headers declare
};

Symbols choose_symbols(const graphs::Plan &plan);

// Calls `visit(port, is_input)` for each port, inputs first.
template <class Visit>
void for_each_port(const graphs::PlanFunction &function, Visit visit)
{
    for (const graphs::PlanField &port : function.inputs)
        visit(port, true);
    for (const graphs::PlanField &port : function.outputs)
        visit(port, false);
}

} // namespace danbi::codegen
