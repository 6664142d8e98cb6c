// The kernel keeps its function's name, so that its C is copied unchanged. The graph's parameters that its
// rates use become its own.
#include "app/studio/files/pack_saving.h"

#include "app/studio/document/document.h"
#include "app/studio/document/editing.h"
#include "app/studio/document/strings.h"
#include "app/studio/workspace/relocation.h"
#include "codegen/includes.h"
#include "graphs/file/disk.h"
#include "graphs/file/writer.h"
#include "graphs/model/edits.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"
#include "graphs/model/uses.h"

#include <QTemporaryDir>

namespace danbi::studio {
namespace {

namespace fs = std::filesystem;
using namespace graphs;

const PlanKernel &planned(const Document &document, ElementId kernel)
{
    return *std::ranges::find(document.checked().plan->kernels, kernel, &PlanKernel::element);
}

// Gives `kernel` a parameter for each of the graph's that its rates name, and makes them name that.
void own_the_rates(Kernel &kernel, const Graph &graph)
{
    const auto own = [&](const std::string &name) {
        constexpr std::string_view count = "_count";
        const bool is_count = !find_name(graph.params, name) && name.ends_with(count);
        const std::string outer = is_count ? name.substr(0, name.size() - count.size()) : name;
        if (!find_name(graph.params, outer))
            return name;
        auto param = std::ranges::find(kernel.params, Value('$' + outer), &Param::value);
        if (param == kernel.params.end()) {
            Param added;
            added.name = unique_name(kernel.params, outer);
            added.value = '$' + outer;
            param = kernel.params.insert(param, added);
        }
        return is_count ? param->name + std::string(count) : param->name;
    };
    kernel.firings = map_names(kernel.firings, own);
    for_each_port(kernel, [&](Port &port) {
        for_each_port_value(port, [&](Value &value) { value = map_names(value, own); });
    });
}

// As a manifest wants it: with its type, and the value that it has now as its default.
Param declared(const Param &param, const Document &document, ElementId kernel)
{
    const Plan &plan = *document.checked().plan;
    const std::vector<PlanField> &fields = plan.functions[planned(document, kernel).function].params;
    const PlanParam *outer = find_name(plan.params, std::string(reference_in(param.value).value_or("")));
    const PlanField *field = find_name(fields, param.name);
    std::string fault; // the graph has been checked
    Param result;
    result.name = param.name;
    result.type = field ? field->type : outer->type;
    result.note = param.note.empty() && outer ? outer->note : param.note;
    result.live = param.live;
    static_cast<Bounds &>(result) = param;
    result.value =
        !field ? outer->value
               : evaluate(
                     planned(document, kernel).params[field - fields.data()],
                     [&](const std::string &name) { return find_name(plan.params, name)->value; }, fault);
    return result;
}

// A manifest's kernel has the keys of a graph's, so the graph's writer can spell it.
Kernel manifest_entry(const Kernel &own, const Document &document, const PackTarget &target,
                      const fs::path &source)
{
    Kernel entry = own;
    entry.written = {};
    entry.position.reset();
    entry.label = entry.mismatch = "";
    entry.name = target.kernel;
    entry.note = target.note;
    entry.function = own.function_name();
    entry.source = source == target.kernel + ".c" ? "" : source.string();
    for (Param &param : entry.params)
        param = declared(param, document, own.id);
    std::vector<Value> buffers;
    for (const BufferUse &use : std::exchange(entry.buffers, {}))
        buffers.push_back(Value::table(
            {{"name", use.field}, {"type", find_name(document.graph().buffers, use.buffer)->type}}));
    if (!buffers.empty())
        entry.unread.push_back({"buffers", Value::array(buffers)});
    if (const auto &libraries = document.graph().libraries; !libraries.empty())
        entry.unread.push_back({"libraries", Value::array({libraries.begin(), libraries.end()})});
    return entry;
}

// The files keep their places relative to each other. Returns the copy of the first.
fs::path plan_copies(const fs::path &source, const PackTarget &target, Relocation &relocation)
{
    std::vector<fs::path> files = codegen::with_included_files(source);
    fs::path common = source.parent_path();
    for (fs::path &file : files) {
        file = file.lexically_normal();
        while (*file.lexically_relative(common).begin() == "..")
            common = common.parent_path();
    }
    for (const fs::path &file : files)
        relocation.copies[file] = target.folder / file.lexically_relative(common);
    return relocation.copies[files[0]].replace_filename(
        target.kernel + std::string(graphs::usual_ending(graphs::language_of(source))));
}

std::string first_fault(const Pack &pack)
{
    return pack.problems.empty() ? "" : pack.problems[0].message;
}

// Read back elsewhere first, so that a pack which works is never broken.
std::string fault_of_manifest(const std::string &text)
{
    const QTemporaryDir folder;
    const fs::path pack = std_path(folder.path());
    if (!folder.isValid())
        return folder.errorString().toStdString();
    const std::optional<std::string> failure = save_file(pack / manifest_name, text);
    return failure ? *failure : first_fault(load_pack(pack));
}

void use_library_kernel(Kernel &kernel, const Kernel &own, const std::string &use)
{
    kernel.use = use;
    kernel.function = kernel.source = "";
    kernel.parallel = kernel.blocking = kernel.clock = false;
    kernel.ordered = true;
    kernel.stack = kernel.firings = {};
    kernel.inputs = kernel.outputs = {};
    kernel.params = own.params;
    for (Param &param : kernel.params) {
        param.type = param.note = "";
        param.min = param.max = param.choices = {};
        param.live = false;
    }
}

} // namespace

std::string packing_obstacle(const Document &document, ElementId kernel)
{
    const Kernel *own = find_id(document.graph().kernels, kernel);
    if (!own || !own->use.empty())
        return "Select one of your own kernels first.";
    if (!own->enabled || own->bypass)
        return "Enable " + own->name + " first, so that its types and values are known.";
    if (own->style == "paper")
        return "A pack cannot hold a kernel in the paper's style.";
    if (!document.checked().plan)
        return "The graph has errors. Mend them first, so that the kernel's types and values are known.";
    if (!document.graph().sources.empty() || !document.graph().compile_flags.empty() ||
        !document.graph().link_flags.empty())
        return "A pack cannot hold the graph's other sources or its flags, which " + own->name + " may need.";
    if (!has_code(document, kernel))
        return own->name + " has no code yet. Double-click it to write some.";
    const Plan &plan = *document.checked().plan;
    const PlanFunction &function = plan.functions[planned(document, kernel).function];
    for (const PlanFunction &other : plan.functions)
        if (&other != &function && other.source == function.source)
            return own->source_name() + " also holds " + other.name + ". Give " + own->name +
                   " a file of its own first.";
    return {};
}

std::string save_into_pack(Document &document, ElementId kernel, const PackTarget &target)
{
    const std::string pack_name = target.folder.filename().string();
    for (const std::string &fault :
         {packing_obstacle(document, kernel), identifier_fault(pack_name), identifier_fault(target.kernel)})
        if (!fault.empty())
            return fault;
    const auto visible = document.packs().find(pack_name, document.folder());
    if (visible && visible->folder != target.folder)
        return "There is already a pack named " + pack_name + " in " +
               visible->folder.parent_path().string() + '.';
    const Pack pack = visible ? *visible : Pack();
    if (!pack.problems.empty())
        return "The pack " + pack_name + " is broken: " + first_fault(pack);
    if (find_name(pack.kernels, target.kernel))
        return "The pack already has a kernel named " + target.kernel + '.';

    Kernel own = *find_id(document.graph().kernels, kernel);
    own_the_rates(own, document.graph());
    Relocation relocation;
    const fs::path source = plan_copies(document.interface(kernel)->file, target, relocation);
    Graph addition;
    addition.kernels = {manifest_entry(own, document, target, source.lexically_relative(target.folder))};
    for (const Record &record : select_elements(document.graph(), {&kernel, 1}).records) {
        const Record *known = find_name(pack.records, record.name);
        if (known && known->fields != record.fields)
            return "The pack already has another record named " + record.name + '.';
        if (!known)
            addition.records.push_back(record);
    }

    std::string text = write_graph(addition);
    if (std::string cause; visible) {
        const std::optional<std::string> before = read_file(pack.manifest(), cause);
        if (!before)
            return "Cannot read " + pack.manifest().string() + ": " + cause;
        text = *before + (before->ends_with('\n') ? "" : "\n") +
               text.substr(text.find('\n') + 1); // without `format`
    }
    if (const std::string fault = fault_of_manifest(text); !fault.empty())
        return "The kernel cannot be added to the manifest: " + fault;
    for (const auto &[from, to] : relocation.copies)
        if (would_overwrite(from, to))
            return "The pack already has another " + to.filename().string() + '.';
    if (std::string failure = copy_files(relocation); !failure.empty())
        return failure;
    if (const auto failure = save_file(target.folder / manifest_name, text))
        return *failure;
    if (target.replaces_kernel)
        document.edit(Document::tr("Use the library kernel"), [&](Graph &graph) {
            use_library_kernel(*find_id(graph.kernels, kernel), own, pack_name + '.' + target.kernel);
        });
    return {};
}

} // namespace danbi::studio
