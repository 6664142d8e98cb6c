// What has changed in the built-in packs since format 1, as one table of rules.
#include "graphs/file/migration.h"

#include "graphs/file/encoding.h"
#include "graphs/file/pack_library.h"
#include "graphs/file/toml_in.h"
#include "graphs/model/lookup.h"
#include "graphs/model/reference.h"

#include <fmt/core.h>

#include <functional>
#include <set>

namespace danbi::graphs {

namespace {

// A parameter's value may be a reference, so a change moves and adds values but never computes with one.
using KernelChange = std::function<void(Kernel &)>;

// A buffer of a parameter's name gives that parameter its items.
bool sets(const Kernel &kernel, std::string_view name)
{
    return find_name(kernel.params, name) || std::ranges::count(kernel.buffers, name, &BufferUse::field) > 0;
}

// Spells out a default of format 1, where the graph relied on it.
KernelChange write_out(const char *name, const Value &value)
{
    return [=](Kernel &kernel) {
        if (!sets(kernel, name))
            kernel.params.push_back({.name = name, .value = value});
    };
}

KernelChange renamed(const char *old_name, const char *new_name)
{
    return [=](Kernel &kernel) {
        if (Param *param = find_name(kernel.params, old_name); param && !sets(kernel, new_name))
            param->name = new_name;
    };
}

KernelChange dropped(const char *name)
{
    return [=](Kernel &kernel) {
        std::erase_if(kernel.params, [&](const Param &param) { return param.name == name; });
    };
}

KernelChange if_set(const char *name, const KernelChange &change)
{
    return [=](Kernel &kernel) {
        if (sets(kernel, name))
            change(kernel);
    };
}

KernelChange if_unset(const char *name, const KernelChange &change)
{
    return [=](Kernel &kernel) {
        if (!sets(kernel, name))
            change(kernel);
    };
}

void let_mismatches_pass(Kernel &kernel)
{
    if (kernel.mismatch.empty())
        kernel.mismatch = "warn";
}

// Only one design has a symbol rate, but a reference may stand for any.
void write_out_symbol_rate(Kernel &kernel)
{
    const Param *design = find_name(kernel.params, "design");
    if (design && design->value.is_string() &&
        (design->value.string() == "root_raised_cosine" || design->value.string().starts_with('$')))
        write_out("symbol_rate", 0.25)(kernel);
}

// A rate such as SciPy's 2, or 44.1 with frequencies in kilohertz, was only a unit, and must not describe the
// stream. No sound has a rate below 1000. A reference is told apart once its value is known.
void part_unit_from_rate(Kernel &kernel)
{
    constexpr int lowest_rate = 1000;
    const Param *param = find_name(kernel.params, "sample_rate");
    if (!param || sets(kernel, "nominal_rate"))
        return;
    const Value rate = param->value;
    const auto reference = reference_in(rate);
    if (reference || (rate.is_number() && rate.real() > 0 && rate.real() != 1 && rate.real() < lowest_rate))
        renamed("sample_rate", "nominal_rate")(kernel);
    if (reference)
        write_out("sample_rate",
                  fmt::format("$({0} < {1} ? 0 : {0})", rate.string().substr(1), lowest_rate))(kernel);
}

struct MigrationRule {
    std::string_view kernels; // with blanks between them
    KernelChange change;

    bool covers(std::string_view use) const
    {
        for (std::string_view rest = kernels; !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find(' '));
            if (name == use)
                return true;
            rest.remove_prefix(std::min(name.size() + 1, rest.size()));
        }
        return false;
    }
};

// The rules that name a kernel apply to it in this order.
const std::vector<MigrationRule> &migration_rules()
{
    static const std::vector<MigrationRule> rules{
        // Format 1 combined streams of any rates.
        {"math.add math.subtract math.multiply math.divide math.min math.max math.zip math.complex "
         "flow.join flow.concat",
         let_mismatches_pass},

        // The dsp pack. Taps met the oldest item first, and only whole windows gave an output.
        {"dsp.fir", if_unset("taps", dropped("reversed"))},
        {"dsp.fir dsp.complex_fir dsp.resample", renamed("reversed", "newest_first")},
        {"dsp.fir dsp.complex_fir dsp.resample", write_out("newest_first", false)},
        {"dsp.fir dsp.complex_fir dsp.resample dsp.hilbert dsp.fm_demodulate", write_out("edges", "valid")},
        {"dsp.fir dsp.complex_fir", if_set("decimation", write_out("whole_steps", true))},
        {"dsp.resample", write_out("whole_steps", true)},
        {"dsp.resample", write_out("bandwidth", 0.89)},
        {"dsp.resample", write_out("lobes", 24)},
        {"dsp.resample", write_out("beta", 7.9)},
        // These defaults did not follow the sample rate.
        {"dsp.fir dsp.iir", if_set("sample_rate", write_out("cutoff", 0.25))},
        {"dsp.fir", if_set("sample_rate", write_out_symbol_rate)},
        {"dsp.dc_block", if_set("sample_rate", write_out("cutoff", 0.001))},
        {"dsp.agc", if_set("sample_rate", write_out("attack", 100))},
        {"dsp.agc", if_set("sample_rate", write_out("decay", 100))},
        {"dsp.squelch", if_set("sample_rate", write_out("time_constant", 100))},
        {"dsp.fir dsp.iir dsp.dc_block dsp.deemphasis dsp.mixer dsp.fm_modulate dsp.fm_demodulate dsp.agc "
         "dsp.squelch",
         part_unit_from_rate},
        {"dsp.fir dsp.iir", if_set("design", if_unset("nominal_rate", write_out("sample_rate", 1)))},
        {"dsp.dc_block dsp.mixer dsp.fm_modulate dsp.fm_demodulate dsp.agc dsp.squelch",
         if_unset("nominal_rate", write_out("sample_rate", 1))},
        {"dsp.deemphasis",
         if_unset("nominal_rate",
                  write_out("sample_rate", "$(known(in.sample_rate) ? in.sample_rate : 48000)"))},

        // The flow and math packs.
        {"flow.sine", renamed("rate", "sample_rate")},
        {"flow.sine", write_out("sample_rate", 48000)},
        {"flow.throttle", write_out("rate", 1000)},
        {"flow.repeat flow.pad", write_out("flat", true)}, // These were the way from mono to stereo.
        {"math.map math.zip math.sum math.mean math.least math.greatest math.total",
         write_out("by_item", true)},

        // The io, image and view packs.
        {"io.read_audio", if_set("rate", write_out("check_sample_rate", true))},
        {"io.write_audio", if_set("like_path", renamed("rate", "fallback_sample_rate"))},
        {"io.write_audio", if_set("like_path", renamed("channels", "fallback_channels"))},
        {"io.write_audio", renamed("like_path", "fallback_path")},
        {"io.read_audio io.write_audio", renamed("rate", "sample_rate")},
        {"io.read_csv io.read_npy io.write_npy", write_out("flat", true)},
        {"io.write_csv io.write_numbers", write_out("columns", 1)},
        {"io.read_png io.write_png image.transpose", write_out("channels", 4)},
        {"io.read_png", write_out("mixed_sizes", true)},
        {"view.spectrum", renamed("center", "centre_frequency")},
    };
    return rules;
}

// A built-in pack may also be found first, through DANBI_PATH or as a copy, and then needs its rules.
bool is_users_own(const std::shared_ptr<const Pack> &pack)
{
    return pack && !pack->written["built_in"].boolean();
}

// Branches of one stream that a join interleaves may be the phases of a polyphase filter, and no channels.
void flatten_joins_of_branches(Graph &graph)
{
    std::map<std::string_view, std::vector<PortRef>> feeds;
    for (const Queue &queue : graph.queues)
        feeds[queue.to.kernel].push_back(queue.from);
    for (const GraphInput &input : graph.inputs)
        for (const PortRef &to : input.to)
            feeds[to.kernel].push_back({"", input.name});
    std::map<std::string_view, PortRef> upstream;
    for (const Kernel &kernel : graph.kernels)
        if (const auto &own = feeds[kernel.name]; own.size() == 1 && kernel.use != "flow.split")
            upstream.emplace(kernel.name, own.front());
    // The count of steps ends a walk round a cycle. The shortcut keeps many joins on a long chain cheap.
    const auto root_of = [&](PortRef port) {
        std::vector<PortRef *> passed;
        for (auto step = upstream.find(port.kernel);
             step != upstream.end() && passed.size() <= upstream.size(); step = upstream.find(port.kernel))
            port = *passed.emplace_back(&step->second);
        for (PortRef *each : passed)
            *each = port;
        return port;
    };
    for (Kernel &kernel : graph.kernels) {
        if (kernel.use != "flow.join" || std::ranges::count(kernel.unread, "params", &Entry::key) > 0)
            continue;
        std::set<PortRef> roots;
        for (const PortRef &port : feeds[kernel.name])
            roots.insert(root_of(port));
        if (roots.size() == 1 && feeds[kernel.name].size() > 1)
            write_out("flat", true)(kernel);
    }
}

void set_present_format(Graph &graph)
{
    std::vector<Entry> entries = graph.written.entries();
    auto format = std::ranges::find(entries, "format", &Entry::key);
    if (format == entries.end())
        format = entries.insert(entries.begin(), {"format", {}});
    const Spelling old = format->value.spelling();
    format->value = Value(file_format).spelled({.position = old.position, .comments = old.comments});
    graph.written = Value::table(std::move(entries)).spelled(graph.written.spelling());
}

std::size_t start_of_line(std::string_view text, int line)
{
    std::size_t start = 0;
    for (; line > 1; --line)
        start = text.find('\n', start) + 1;
    return start;
}

} // namespace

int format_of(const Value &document)
{
    if (document.is_none())
        return file_format;
    return document["format"].is_none() ? 1 : static_cast<int>(document["format"].integer());
}

void migrate(Graph &graph, const std::filesystem::path &folder)
{
    if (format_of(graph.written) == file_format)
        return;
    set_present_format(graph);

    PackLibrary users_packs({});
    std::map<std::string, std::vector<const MigrationRule *>> rules_by_use;
    for (Kernel &kernel : graph.kernels) {
        const auto [found, is_new] = rules_by_use.try_emplace(kernel.use);
        if (is_new) {
            for (const MigrationRule &rule : migration_rules())
                if (rule.covers(kernel.use))
                    found->second.push_back(&rule);
            if (!found->second.empty() &&
                is_users_own(users_packs.find(PortRef::parse(kernel.use).kernel, folder)))
                found->second.clear();
        }
        // New parameters would displace a `params` that is no table, and hide that error.
        if (std::ranges::count(kernel.unread, "params", &Entry::key) == 0)
            for (const MigrationRule *rule : found->second)
                rule->change(kernel);
    }
    if (const auto join = rules_by_use.find("flow.join"); join != rules_by_use.end() && !join->second.empty())
        flatten_joins_of_branches(graph);
}

std::string migrated_manifest(std::string_view bytes)
{
    const Value document = parse_document(bytes);
    std::string text = clean_text(bytes);
    const Value &format = document["format"];
    if (format.is_none()) // An editor's "#:schema" line must stay the first.
        return text.insert(start_of_line(text, text.starts_with("#:") ? 2 : 1),
                           fmt::format("format = {}\n", file_format));
    const std::size_t equals = text.find('=', start_of_line(text, format.spelling().position.line));
    const std::size_t start = text.find_first_not_of(" \t", equals + 1);
    return text.replace(start, text.find_first_of(" \t\n#", start) - start, std::to_string(file_format));
}

} // namespace danbi::graphs
