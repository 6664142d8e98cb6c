// A plan's arithmetic as C that reads the parameters, and checks each step, when the program starts.
#pragma once

#include "graphs/analysis/plan.h"

#include <unordered_map>

namespace danbi::codegen {

// The C refers to a `danbi_graph *graph`.
class ExpressionWriter {
public:
    // `count_function` is a free name, for the helper that gives an array's length.
    ExpressionWriter(const graphs::Plan &plan, std::string count_function);

    // Its place in Plan::buffers.
    std::size_t buffer_index(const std::string &name) const { return buffer_indices_.at(name); }

    // A number, a bool or a string.
    std::string value(const graphs::Expression &expression);

    // A size_t that is at least `least`.
    std::string count(const graphs::Expression &expression, int least);

    // The definitions that the C written so far needs.
    std::string helpers() const;

private:
    std::string real_arithmetic(const graphs::Expression &expression);
    std::string array_length(const std::string &param);
    std::string buffer_length(const graphs::PlanBuffer &buffer);

    const graphs::Plan &plan_;
    std::string count_function_;
    std::unordered_map<std::string_view, std::size_t> buffer_indices_;
    std::unordered_map<std::string_view, std::string_view> param_types_;
    bool counts_ = false;
    bool counts_files_ = false;
};

} // namespace danbi::codegen
