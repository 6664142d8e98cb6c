#include "codegen/header.h"

#include "codegen/c_items.h"
#include "codegen/c_text.h"
#include "codegen/library_code.h"
#include "codegen/symbols.h"
#include "graphs/model/language.h"
#include "graphs/model/types.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace danbi::codegen {
namespace {

using graphs::Form;
using graphs::Plan;
using graphs::PlanField;
using graphs::PlanFunction;

// What one header calls the item types. A generic library kernel cannot know the user's records, whose
// names may be those of the C library, so it sees them under other names.
struct TypeNames {
    std::set<std::string> disguised;
    bool suits_cpp = false; // The header is C++ as well as C.

    bool is_from_cpp_header(const std::string &type) const
    {
        return suits_cpp && (type == "cf32" || type == "cf64");
    }
    std::string tag(const std::string &type) const
    {
        if (is_from_cpp_header(type))
            return "danbi_" + type;
        return disguised.contains(type) && !graphs::find_number_type(type) ? "danbi_record_" + type : type;
    }
    // In C++, a field with a record's name would hide the plain name.
    std::string in_c(const std::string &type) const
    {
        return (suits_cpp && !graphs::find_number_type(type) ? "struct " : "") + graphs::c_type(tag(type));
    }
    const char *restrict_word() const { return suits_cpp ? "__restrict" : "restrict"; }
};

// The user's other sources may include the header of any of the user's kernels.
bool is_seen_by_cpp(const Plan &plan, const PlanFunction &function)
{
    return graphs::language_of(function.source) == graphs::Language::cpp ||
           (function.pack.empty() &&
            std::ranges::count(plan.sources, graphs::Language::cpp, graphs::language_of) > 0);
}

void add_records(Lines &out, const Plan &plan, const std::vector<std::string> &types, const TypeNames &names)
{
    const std::set<std::string> used = with_contained(plan, types);
    for (const graphs::Record &record : plan.records) {
        if (!used.contains(record.name))
            continue;
        const std::string name = names.tag(record.name);
        out.gap();
        out.add("#ifndef DANBI_RECORD_{0}\n#define DANBI_RECORD_{0}\ntypedef struct {0} {{", name);
        for (const graphs::Field &field : record.fields)
            out.add("    {}", c_field(field, names.in_c(field.type), plan.records));
        out.add("}} {0};\nDANBI_DECLARE_PORTS({0}, {0});\n#endif", name);
    }
}

class HeaderWriter {
public:
    HeaderWriter(const Plan &plan, const PlanFunction &function, std::string name, TypeNames types)
        : plan_(plan), function_(function), name_(std::move(name)), types_(std::move(types))
    {}

    std::string write(const std::string &linked_as)
    {
        out_.add("// The interface of `{}`. It is generated from the graph, so change it there.", name_);
        out_.add("#pragma once\n\n#include <danbi/{}.h>\n", types_.suits_cpp ? "cpp" : "kernel");
        out_.add("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>");
        add_records(out_, plan_, item_types(function_), types_);
        add_port_types();
        add_struct();
        if (linked_as != name_)
            add_renames(linked_as);
        if (types_.suits_cpp)
            out_.add("\n#ifdef __cplusplus\nnamespace danbi_prototypes {{\nextern \"C\" {{\n#endif");
        add_prototypes();
        if (is_block())
            add_entry(linked_as);
        if (repeats(function_))
            add_repeater(linked_as);
        if (types_.suits_cpp)
            end_prototypes(linked_as);
        return out_.text();
    }

private:
    bool is_block() const { return function_.form == Form::block; }

    void add_port_types()
    {
        out_.gap();
        for_each_port(function_, [&](const PlanField &port, bool is_input) {
            out_.add("typedef {} {}_{}_item;", types_.in_c(port.type), name_, port.name);
            out_.add("typedef danbi_{}_{} {}_{}_port;", types_.tag(port.type), is_input ? "input" : "output",
                     name_, port.name);
        });
    }

    void add_struct()
    {
        out_.gap();
        out_.add("typedef struct {}_kernel {{", name_);
        out_.add("    danbi_firing *danbi_self;");
        out_.add("    void *state;    // yours: set it in {}_init", name_);
        out_.add("    uint64_t first; // {}",
                 is_block() ? "the number of the first firing of this call" : "only for block kernels");
        add_ports();
        add_rates();
        add_params();
        for (const PlanField &buffer : function_.buffers) {
            out_.gap();
            out_.add("    const {0} *{1};\n    size_t {1}_count;", types_.in_c(buffer.type), buffer.name);
        }
        out_.add("}} {}_kernel;", name_);
    }

    void add_ports()
    {
        for_each_port(function_, [&, first = true](const PlanField &port, bool is_input) mutable {
            if (std::exchange(first, false))
                out_.gap();
            if (!is_block())
                out_.add("    {0}_{1}_port {1};", name_, port.name);
            else if (is_input)
                out_.add("    const {} *{} {}; // (n - 1) * pop + peek items", types_.in_c(port.type),
                         types_.restrict_word(), port.name);
            else
                out_.add("    {} *{} {}; // room for n * push items", types_.in_c(port.type),
                         types_.restrict_word(), port.name);
        });
    }

    void add_rates()
    {
        if (!is_block())
            return;
        out_.add("\n    struct {{");
        for_each_port(function_, [&](const PlanField &port, bool is_input) {
            out_.add("        struct {{ size_t {}; }} {};", is_input ? "pop, peek" : "push", port.name);
        });
        out_.add("    }} rates;");
    }

    void add_params()
    {
        if (function_.params.empty())
            return;
        out_.add("\n    struct {{");
        for (const auto &[name, type] : function_.params) {
            if (const std::string_view element = graphs::element_type(type); !element.empty())
                out_.add("        const {0} *{1};\n        size_t {1}_count;",
                         types_.in_c(std::string(element)), name);
            else if (type == "string")
                out_.add("        const char *{};", name);
            else
                out_.add("        {} {};", type == "bool" ? type : graphs::c_type(type), name);
        }
        out_.add("    }} params;");
    }

    std::vector<const char *> entries() const
    {
        if (function_.live_params.empty())
            return {"fire", "init", "finish"};
        return {"fire", "init", "finish", "check_change", "change"};
    }

    void end_prototypes(const std::string &linked_as)
    {
        out_.add("\n#ifdef __cplusplus\n}}\n}}\n");
        out_.add("// A qualified name must match its prototype. A hook with another signature would else be "
                 "an overload,");
        out_.add("// which nothing calls.");
        for (const char *entry : entries())
            out_.add("#define {0}_{1} danbi_prototypes::{0}_{1}", linked_as, entry);
        out_.add("#endif");
    }

    // The wiring names a dynamic kernel's fire too, and C++ would drop an inline function that it has
    // inlined.
    const char *inline_words() const
    {
        return types_.suits_cpp ? "extern inline __attribute__((used))" : "extern inline";
    }

    void add_renames(const std::string &linked_as)
    {
        out_.add("\n// The program holds other functions of these names.");
        for (const char *entry : entries())
            out_.add("#define {0}_{2} {1}_{2}", name_, linked_as, entry);
        if (may_have_block_form(function_))
            out_.add("#define {}_block_form {}_block_form", name_, linked_as);
    }

    void add_prototypes()
    {
        out_.add("\ndanbi_status {0}_fire(const {0}_kernel *k{1});", name_, is_block() ? ", size_t n" : "");
        out_.add(
            "\n// Optional: once before this kernel's first firing, and once after its last. In all three,");
        out_.add("// danbi_signal_of(k, PORT) gives a stream's sample rate and channels.");
        out_.add("danbi_status {0}_init({0}_kernel *k);", name_);
        out_.add("danbi_status {0}_finish(const {0}_kernel *k);", name_);
        if (function_.live_params.empty())
            return;
        out_.add("\n// Optional, for a change of the live parameters. The first sees the proposed values "
                 "while firings");
        out_.add("// go on, and refuses them by danbi_fail. The second runs between two firings, once k has "
                 "them.");
        out_.add("danbi_status {0}_check_change(const {0}_kernel *k);", name_);
        out_.add("danbi_status {0}_change(const {0}_kernel *k, const {0}_kernel *old);", name_);
    }

    // Without this, a store of a byte might change k->out, and no loop over bytes would be vectorised.
    void add_entry(const std::string &linked_as)
    {
        out_.add(
            "\n// The runtime calls fire through this, which tells the compiler that nothing changes *k.");
        out_.add("#ifndef DANBI_WIRING\n{1} danbi_status {0}_fire(const {0}_kernel *k, size_t n);", name_,
                 inline_words());
        out_.add("__attribute__((weak)) danbi_status {}_enter(const {}_kernel *{} k, size_t n)", linked_as,
                 name_, types_.restrict_word());
        out_.add("{{\n    return {}_fire(k, n);\n}}\n#endif", name_);
    }

    // A call and a loop over the ports would take as long as a short firing itself.
    void add_repeater(const std::string &linked_as)
    {
        std::string ports;
        for_each_port(function_, [&](const PlanField &port, bool) {
            ports += fmt::format("{}DANBI_PORT(k->{})", ports.empty() ? "" : ", ", port.name);
        });
        out_.add("\n// The runtime calls fire through this, so that short firings follow each other inline.");
        out_.add("#ifndef DANBI_WIRING\n{1} danbi_status {0}_fire(const {0}_kernel *k);", name_,
                 inline_words());
        out_.add("__attribute__((weak)) danbi_status {}_enter(const {}_kernel *shared, danbi_slice *slice)",
                 linked_as, name_);
        out_.add("{{\n    const {}_kernel own = *shared, *const k = &own; // which can stay in registers",
                 name_);
        out_.add("    danbi_port *const ports[] = {{{}}};\n    danbi_status status;", ports);
        out_.add("    do\n        status = {}_fire(k);", name_);
        out_.add("    while (status == DANBI_OK && danbi_slice_goes_on(slice, ports, {}));",
                 function_.inputs.size() + function_.outputs.size());
        out_.add("    return status;\n}}\n#endif");
    }

    const Plan &plan_;
    const PlanFunction &function_;
    std::string name_;
    TypeNames types_;
    Lines out_;
};

// It declares no record: a kernel written for the paper brings its own structs.
std::string paper_header(const PlanFunction &function, const std::string &prefix)
{
    Lines out;
    out.add("// Included before the first line of `{}`. It is generated from the graph.", function.name);
    out.add("#pragma once\n\n#include <danbi/paper.h>");
    out.add("\n// Linked under another name, so that it may be called `main` or `exp`.");
    out.add("#define {} {}_fire", function.name, prefix);
    out.add("void {}(q **in_qs, q **out_qs, rob **robs);", function.name);
    return out.text();
}

} // namespace

std::set<std::string> with_contained(const Plan &plan, const std::vector<std::string> &types)
{
    std::set<std::string> all(types.begin(), types.end());
    for (const graphs::Record &record : std::views::reverse(plan.records))
        if (all.contains(record.name))
            for (const graphs::Field &field : record.fields)
                all.insert(field.type);
    return all;
}

bool repeats(const PlanFunction &function)
{
    return function.form == Form::dynamic && !(function.inputs.empty() && function.outputs.empty());
}

bool may_have_block_form(const PlanFunction &function)
{
    return function.form == Form::dynamic && !function.pack.empty() &&
           graphs::language_of(function.source) == graphs::Language::c &&
           (function.inputs.empty() || function.outputs.empty());
}

std::vector<std::string> item_types(const PlanFunction &function)
{
    std::vector<std::string> types;
    for (const auto *fields : {&function.inputs, &function.outputs, &function.buffers})
        for (const PlanField &field : *fields)
            types.push_back(field.type);
    return types;
}

std::string kernel_header(const Plan &plan, const PlanFunction &function, const std::string &prefix)
{
    if (function.form == Form::paper)
        return paper_header(function, prefix);
    std::vector<std::string> given_types{function.item_type};
    for (const graphs::PlanConstant &constant : function.constants)
        if (constant.type == "type")
            given_types.push_back(constant.value.string());
    return HeaderWriter(plan, function, function.name,
                        {with_contained(plan, given_types), is_seen_by_cpp(plan, function)})
               .write(prefix) +
           library_macros(plan, function);
}

std::string linked_header(const Plan &plan, const PlanFunction &function, const std::string &prefix)
{
    return HeaderWriter(plan, function, prefix, {{}, is_seen_by_cpp(plan, function)}).write(prefix);
}

std::string record_definitions(const Plan &plan, const std::vector<std::string> &types)
{
    Lines out;
    add_records(out, plan, types, {});
    return out.text();
}

} // namespace danbi::codegen
