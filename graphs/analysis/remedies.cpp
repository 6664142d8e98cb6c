#include "graphs/analysis/remedies.h"

#include "graphs/model/limits.h"

namespace danbi::graphs {

namespace {

bool takes_type(const Unfolding &run, const std::string &use, const std::string &type)
{
    const std::size_t dot = use.find('.');
    const auto pack = run.context.packs.find(use.substr(0, dot), run.context.folder());
    const PackKernel *kernel = pack ? find_name(pack->kernels, use.substr(dot + 1)) : nullptr;
    return kernel && (kernel->types.empty() || std::ranges::count(kernel->types, type) > 0);
}

// A whole number is written as one, as a user would type it.
Value plain_number(double number)
{
    return number == std::floor(number) && number < 0x1p62 ? Value(static_cast<std::int64_t>(number))
                                                           : Value(number);
}

} // namespace

std::optional<Insertion> remedy_for(const streams::Mismatch &mismatch, const Edge &edge,
                                    const std::string &type)
{
    using Remedy = streams::Mismatch::Remedy;
    std::vector<Insertion> candidates;
    const auto offer = [&](const char *use, std::vector<Entry> params) {
        candidates.push_back({edge.queue->id, use, type, std::move(params)});
    };
    if (mismatch.remedy == Remedy::resample)
        offer("dsp.resample", {{"to_rate", plain_number(mismatch.amount)}});
    if (mismatch.remedy == Remedy::duplicate)
        offer("flow.duplicate", {{"copies", plain_number(mismatch.amount)}});
    if (mismatch.remedy == Remedy::mix)
        offer("math.mix", {});
    if ((mismatch.remedy == Remedy::mix || mismatch.remedy == Remedy::pick) &&
        mismatch.amount <= limits::ports) {
        std::vector<Value> which;
        while (static_cast<double>(which.size()) < mismatch.amount)
            which.emplace_back(which.size());
        offer("flow.pick", {{"which", Value::array(std::move(which))}});
    }
    for (Insertion &candidate : candidates)
        if (takes_type(edge.scope->run, candidate.use, type))
            return std::move(candidate);
    return {};
}

Fix following_fix(const Kernel &kernel, const PlanClaim &claim)
{
    std::vector<std::string_view> names;
    names.reserve(claim.facts.size());
    for (const PlanFact &fact : claim.facts)
        names.push_back(streams::key_of(fact.property));
    return fix_in(&Graph::kernels, kernel.id, "Follow the stream", [names](Kernel &edited) {
        std::erase_if(edited.params,
                      [&](const Param &param) { return std::ranges::count(names, param.name) > 0; });
    });
}

} // namespace danbi::graphs
