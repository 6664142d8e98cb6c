// The part of the wiring that runs once the descriptions of a kernel's inputs are known.
#pragma once

#include "codegen/c_expression.h"
#include "codegen/c_text.h"

namespace danbi::codegen {

// Writes the statements that compute one kernel's values. Each value is computed either when the kernel is
// added or, if it reads streams, in the kernel's settle function.
class KernelWriter {
public:
    KernelWriter(const graphs::PlanKernel &kernel, const graphs::PlanFunction &function,
                 ExpressionWriter &expressions, Lines &out);

    // Defines the danbi_kernel_spec `spec`. `prefix` is that of the function when it is linked.
    void declare_spec(const std::string &prefix);

    void assign_count(std::string_view target, const graphs::Expression &expression, int least,
                      std::string_view what);

    // Assigns a parameter that is a number, a bool or a string.
    void assign_param(std::size_t index);

    // Assigns the rates that read streams, or those that do not.
    void assign_rates(bool that_read_streams);

    // Writes the body of the settle function, which is empty if the kernel needs none.
    void settle();

private:
    std::string port_count(const std::optional<graphs::Expression> &expression, int least,
                           std::string_view key, const std::string &port);
    void claim(const std::vector<graphs::PlanClaim> &claims);
    void agree(bool weighs_pops);
    void limit_and_pad(std::size_t input);
    void describe(std::size_t output);

    const graphs::PlanKernel &kernel_;
    const graphs::PlanFunction &function_;
    ExpressionWriter &expressions_;
    Lines &out_;
};

} // namespace danbi::codegen
