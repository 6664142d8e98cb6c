#include "app/services/verify/streams.h"

#include "graphs/model/item_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace danbi::verify {
namespace {

std::string_view bytes_of(const graphs::Column &column, std::string_view item)
{
    return column.type == &graphs::text_type ? column.characters_in(item)
                                             : item.substr(column.offset, column.type->size);
}

// Most significant first.
std::string bits_of(const graphs::Column &column, std::string_view item)
{
    std::string digits;
    for (const unsigned char byte : bytes_of(column, item))
        digits.insert(0, fmt::format("{:02x}", byte));
    return " (0x" + digits + ')';
}

class ItemComparer {
public:
    ItemComparer(const std::string &type, const graphs::Plan &plan) : type_(type), records_(plan.records) {}

    std::optional<Mismatch> compare(std::string_view expected, std::string_view found)
    {
        if (expected == found)
            return std::nullopt;
        if (columns_.empty())
            columns_ = graphs::columns_of(type_, records_, SIZE_MAX);
        const auto column = std::ranges::find_if(columns_, [&](const graphs::Column &each) {
            return bytes_of(each, expected) != bytes_of(each, found);
        });
        if (column == columns_.end())
            return std::nullopt;

        Mismatch mismatch{.field =
                              graphs::find_number_type(type_) && columns_.size() == 1 ? "" : column->name,
                          .expected = graphs::item_text(type_, records_, expected),
                          .found = graphs::item_text(type_, records_, found)};
        if (mismatch.expected == mismatch.found) { // a long record is cut short, and two NaNs read alike
            const bool reads_alike = column->text_in(expected) == column->text_in(found);
            const auto shown = [&](std::string_view item) {
                return (mismatch.field.empty() ? "" : mismatch.field + " = ") + column->text_in(item) +
                       (reads_alike ? bits_of(*column, item) : "");
            };
            mismatch.expected = shown(expected);
            mismatch.found = shown(found);
        }
        return mismatch;
    }

private:
    const std::string &type_;
    graphs::Records records_;
    std::vector<graphs::Column> columns_;
};

std::string read_bytes(std::ifstream &stream, const std::filesystem::path &file, std::size_t count)
{
    std::string bytes(count, '\0');
    if (!stream.read(bytes.data(), std::ssize(bytes)))
        throw std::runtime_error("cannot read " + file.string());
    return bytes;
}

} // namespace

std::string Stream::item(std::uint64_t index) const
{
    if (index >= kept)
        return {};
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(index * item_size));
    return read_bytes(stream, file, item_size);
}

std::vector<Stream> streams_of(const graphs::Plan &plan, const Recording &recording)
{
    std::map<graphs::PortRef, std::size_t> first_queues;
    std::vector<Stream> streams;
    for (std::size_t i = 0; i < plan.queues.size(); ++i) {
        const graphs::PlanQueue &queue = plan.queues[i];
        const std::size_t first = first_queues.try_emplace(queue.from, i).first->second;
        Stream &stream =
            streams.emplace_back(Stream{.file = recording.folder / fmt::format("{}.raw", first),
                                        .item_size = *graphs::item_size(queue.type, plan.records)});
        std::error_code error;
        const std::uintmax_t bytes = std::filesystem::file_size(stream.file, error);
        if (i < recording.stats.queues.size())
            stream.pushed =
                std::max<std::int64_t>(recording.stats.queues[i].pushed - queue.initial.items().size(), 0);
        stream.kept = error ? 0 : std::min<std::uint64_t>(stream.pushed, bytes / stream.item_size);
    }
    return streams;
}

std::optional<Mismatch> first_mismatch(const Stream &expected, const Stream &found, const std::string &type,
                                       const graphs::Plan &plan)
{
    const std::size_t size = expected.item_size;
    const std::uint64_t common = std::min(expected.kept, found.kept);
    const std::uint64_t piece = std::max<std::size_t>((1 << 18) / size, 1);
    std::ifstream first(expected.file, std::ios::binary), second(found.file, std::ios::binary);
    ItemComparer comparer(type, plan);
    for (std::uint64_t start = 0; start < common; start += piece) {
        const std::size_t count = std::min(piece, common - start);
        const std::string ours = read_bytes(first, expected.file, count * size);
        const std::string theirs = read_bytes(second, found.file, count * size);
        if (ours == theirs)
            continue;
        for (std::size_t i = 0; i < count; ++i) {
            if (auto mismatch = comparer.compare({&ours[i * size], size}, {&theirs[i * size], size})) {
                mismatch->index = start + i;
                return mismatch;
            }
        }
    }
    return std::nullopt;
}

} // namespace danbi::verify
