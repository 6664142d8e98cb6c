// A plan's arithmetic as C that reads the parameters, and checks each step, when the program starts.
#pragma once

#include "graphs/analysis/plan.h"

#include <set>
#include <unordered_map>

namespace danbi::codegen {

// Gives such as DANBI_SAMPLE_RATE.
std::string c_property(streams::Property property);

// The statement that names `what` for the message of a fault. Empty for a constant, which cannot fail.
std::string announcement(const graphs::Expression &expression, std::string_view what);

// The C refers to a `danbi_graph *graph`.
class ExpressionWriter {
public:
    // `count_function` is a free name, for the helper that gives an array's length.
    ExpressionWriter(const graphs::Plan &plan, std::string count_function);

    // Its place in Plan::buffers.
    std::size_t buffer_index(const std::string &name) const { return buffer_indices_.at(name); }

    // Gives the name of the danbi_program that reads this buffer's file.
    void name_reader(const graphs::PlanBuffer &buffer, std::string name);

    // The first item of a buffer that has a file. It sets the size_t that `count` points to.
    std::string buffer_items(const graphs::PlanBuffer &buffer, const std::string &count) const;

    // Expressions that follow stand in this kernel's settle function, so they may read its inputs and the
    // parameters in its `k`. Null ends that.
    void settle(const graphs::PlanKernel *kernel) { settling_ = kernel; }

    // A number, a bool or a string.
    std::string value(const graphs::Expression &expression);

    // The name of the parameter that a string or an array is read from.
    std::string source_name(const graphs::Expression &expression) const;

    bool is_live(const std::string &name) const;

    // A size_t that is at least `least`.
    std::string count(const graphs::Expression &expression, int least);

    // The definitions that the C written so far needs.
    std::string helpers() const;

private:
    std::string plain_value(const graphs::Expression &expression);
    std::vector<const graphs::Tunable *> aliases_of(const graphs::Expression &expression,
                                                    bool of_numbers) const;
    std::string real_arithmetic(const graphs::Expression &expression);
    std::string condition(const graphs::Expression &expression);
    std::string call(const graphs::Expression &expression);
    std::string field_for(const graphs::Expression &leaf) const;
    std::string fact(const graphs::Expression &expression) const;
    std::string array_length(const graphs::Expression &count);
    std::string buffer_length(std::size_t index);

    const graphs::Plan &plan_;
    const graphs::PlanKernel *settling_ = nullptr;
    std::string count_function_;
    std::unordered_map<std::string_view, std::size_t> buffer_indices_;
    std::unordered_map<std::string_view, std::string_view> param_types_;
    std::unordered_map<std::string_view, const graphs::Tunable *> tunables_;
    std::unordered_map<std::string_view, std::string> readers_; // by the name of the buffer
    std::set<std::size_t> counted_files_;                       // indices into Plan::buffers
    bool counts_ = false;
};

} // namespace danbi::codegen
