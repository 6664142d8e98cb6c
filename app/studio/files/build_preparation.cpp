// Turns the validator's and the generator's answers into one sentence.
#include "app/studio/files/build_preparation.h"

#include "app/services/launch/clangd.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/document/unfinished.h"
#include "codegen/stubs.h"

namespace danbi::studio {
namespace {

QString how_to_run_with_ports(const graphs::Plan &plan)
{
    std::string command = "danbi run " + plan.files.front().filename().string();
    for (const auto &[flag, ports] : {std::pair{" --input ", &plan.inputs}, {" --output ", &plan.outputs}})
        for (const graphs::PlanPort &port : *ports)
            command += flag + port.name + "=FILE";
    return Document::tr("The graph's own ports need files. Attach to “%1 --listen SOCKET --paused”.")
        .arg(qt(command));
}

} // namespace

QString prepare_to_build(const Document &document, bool is_export)
{
    const std::optional<graphs::Plan> &plan = document.checked().plan;
    if (!plan)
        return why_it_cannot_run(document.checked().problems);
    if (plan->kernels.empty())
        return Document::tr("The graph is empty. Drag a kernel from the palette first.");
    if (plan->is_subgraph && !is_export)
        return how_to_run_with_ports(*plan);
    const codegen::StubResult stubs = codegen::write_stubs(*plan);
    return stubs.errors.empty() ? QString() : qt(stubs.errors.front());
}

QString write_missing_stubs(const Document &document)
{
    const std::optional<graphs::Plan> &plan = document.checked().plan;
    if (!plan)
        return why_it_cannot_run(document.checked().problems);
    const codegen::StubResult stubs = codegen::write_stubs(*plan);
    if (!stubs.errors.empty())
        return qt(stubs.errors.front());
    if (const auto failure = launch::write_clangd_files(*plan, document.path()))
        return qt(*failure);
    QStringList names;
    for (const std::filesystem::path &file : stubs.written)
        names << qt_path(file.filename());
    return names.isEmpty()
               ? Document::tr("Every kernel has its file, and the headers for clangd are up to date.")
               : Document::tr("Wrote %1.").arg(names.join(", "));
}

} // namespace danbi::studio
