#include "tests/fuzz/checking.h"

#include "codegen/graph_files.h"
#include "graphs/layout/dot_text.h"
#include "tests/fuzz/require.h"

namespace danbi::fuzz {

graphs::CheckResult check_and_generate(const graphs::Graph &graph, graphs::CheckContext &context)
{
    graphs::CheckResult checked = graphs::check(graph, context);
    require(checked.plan.has_value() != graphs::has_errors(checked.problems), "a plan, or else an error");
    for (const graphs::Problem &problem : checked.problems)
        require(!problem.message.empty(), "a problem has a message");
    if (checked.plan) {
        codegen::generate_program(*checked.plan, codegen::default_values(*checked.plan),
                                  codegen::graph_files(graph, context.path, checked.files));
        graphs::dot_text(graph, checked);
    }
    return checked;
}

} // namespace danbi::fuzz
