// `danbi_write_loops FILE` gives random recipes to the product's own analysis and generator, and writes all
// their loops into one C file. So the random graphs run real generated code, at the price of one compilation.
#include "codegen/c_text.h"
#include "codegen/loop_code.h"
#include "tests/stress/compiled_loops.h"
#include "tests/stress/recipe.h"

#include <fstream>

namespace danbi::test {

namespace {

graphs::Expression constant(std::size_t value)
{
    return {.value = static_cast<std::int64_t>(value), .type = "i64"};
}

void add_node(graphs::Plan &plan, const NodeRecipe &node)
{
    const std::size_t index = plan.kernels.size();
    graphs::PlanKernel &kernel = plan.kernels.emplace_back();
    graphs::PlanFunction &function = plan.functions.emplace_back();
    kernel.name = fmt::format("k{}", index);
    kernel.function = index;
    kernel.parallel = node.parallel;
    function.form = node.role == Role::block ? graphs::Form::block : graphs::Form::dynamic;
    for (const Rate &rate : node.inputs) {
        function.inputs.push_back({fmt::format("in{}", function.inputs.size()), "i64"});
        kernel.inputs.push_back({.pop = constant(rate.pop), .peek = constant(rate.peek)});
    }
    for (const std::size_t push : node.outputs) {
        function.outputs.push_back({fmt::format("out{}", function.outputs.size()), "i64"});
        kernel.outputs.push_back({.push = constant(push)});
    }
    if (node.role != Role::delay)
        return;
    function = {.name = "flow_delay", .pack = "flow", .inputs = {{"in", "i64"}}, .outputs = {{"out", "i64"}}};
    function.params.push_back({"count", "i64"});
    kernel.params.push_back(constant(node.size));
}

graphs::Plan plan_of(const Recipe &recipe)
{
    graphs::Plan plan;
    for (const NodeRecipe &node : recipe.nodes)
        add_node(plan, node);
    for (const EdgeRecipe &edge : recipe.edges) {
        if (edge.pad_before > 0)
            plan.kernels[edge.to].inputs[edge.input].pad_before = constant(edge.pad_before);
        plan.queues.push_back(
            {.from = {plan.kernels[edge.from].name, plan.functions[edge.from].outputs[edge.output].name},
             .to = {plan.kernels[edge.to].name, plan.functions[edge.to].inputs[edge.input].name},
             .feedback = edge.options.feedback,
             .initial = graphs::Value::array({edge.options.initial.begin(), edge.options.initial.end()})});
    }
    return plan;
}

std::string loops_text()
{
    codegen::Lines code, table;
    std::size_t count = 0;
    code.add("#include \"tests/stress/compiled_loops.h\"\n");
    for (std::uint64_t seed = 0; seed < recipes_with_loops; ++seed) {
        graphs::Plan plan = plan_of(fusable_recipe(seed));
        // In one recipe of eight, a rate is not the one that the loops assume, as after --param.
        for (graphs::PlanKernel &kernel : plan.kernels)
            if (seed % 8 == 7 && kernel.inputs.size() == 1 && kernel.inputs[0].peek != kernel.inputs[0].pop)
                kernel.inputs[0].peek = kernel.inputs[0].pop;
        const codegen::Symbols symbols{std::vector<std::string>(plan.functions.size(), "node")};
        for (const graphs::Loop &loop : graphs::find_loops(plan, [](std::size_t) { return true; }).loops) {
            const std::string name = fmt::format("loop_{}_{}", seed, count++);
            code.append(codegen::loop_text(plan, symbols, loop, name));
            std::string kernels;
            for (const std::size_t kernel : loop.kernels)
                kernels += codegen::c_string(plan.kernels[kernel].name) + ", ";
            table.add("    {{{}, &{}, (const char *const[]){{{}}}}},", seed, name, kernels);
        }
    }
    code.add("const offered_loop offered_loops[] = {{\n{}}};", table.text());
    code.add("const size_t offered_loop_count = {};", count);
    return code.text();
}

} // namespace

} // namespace danbi::test

int main(int argc, char **argv)
{
    return argc == 2 && std::ofstream(argv[1]) << danbi::test::loops_text() << std::flush ? 0 : 1;
}
