// Files are known by their stamps, and arrays by their addresses.
#include "graphs/analysis/check_cache.h"

#include "graphs/model/item_layout.h"
#include "graphs/model/items.h"
#include "graphs/model/limits.h"

#include <fmt/core.h>

#include <utility>

namespace danbi::graphs {

std::shared_ptr<const ReadResult> CheckCache::load(const std::string &path)
{
    const auto stamp = stamp_of(path);
    if (!stamp)
        return nullptr;
    File &file = files_[path];
    if (!file.read || file.stamp != *stamp)
        file = {*stamp, std::make_shared<const ReadResult>(load_graph(path))};
    file.is_used = true;
    return file.read;
}

std::string CheckCache::items_fault(const Value &items, const std::string &type,
                                    const std::vector<Record> &records)
{
    if (items.items().size() * item_size(type, records).value_or(0) > limits::item_bytes)
        return fmt::format("together they are larger than {} MiB", limits::item_bytes >> 20);
    constexpr std::size_t worth_remembering = 256;
    if (items.items().size() < worth_remembering)
        return graphs::items_fault(items, type, records);

    const std::vector<Record> none;
    const std::vector<Record> &relevant = find_number_type(type) ? none : records;
    Verdict &verdict = verdicts_[{items.items().data(), type}];
    if (verdict.items.is_none() || verdict.records != relevant)
        verdict = {items, relevant, graphs::items_fault(items, type, relevant)};
    verdict.is_used = true;
    return verdict.fault;
}

void CheckCache::sweep()
{
    const auto sweep_map = [](auto &map) {
        for (auto each = map.begin(); each != map.end();)
            each = std::exchange(each->second.is_used, false) ? std::next(each) : map.erase(each);
    };
    sweep_map(files_);
    sweep_map(verdicts_);
}

} // namespace danbi::graphs
