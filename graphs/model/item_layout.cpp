#include "graphs/model/item_layout.h"

#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"
#include "runtime/include/danbi/time_text.h"

#include <fmt/format.h>

#include <unordered_map>

namespace danbi::graphs {

namespace {

struct Shape {
    std::size_t size = 0; // 0 if the type is invalid
    std::size_t alignment = 1;
    std::size_t height = 0; // of the records nested in it, and itself
};

std::size_t round_up(std::size_t size, std::size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

// Lays out types, and remembers each record's shape.
class Shapes {
public:
    explicit Shapes(Records records) : records_(records) {}

    Shape of(std::string_view type, std::size_t depth = 0)
    {
        if (const NumberType *number = depth > 0 ? find_field_type(type, records_) : find_number_type(type))
            return {number->size,
                    number->kind == NumberType::Kind::complex ? number->size / 2 : number->size};
        // A record counts as invalid while it is being measured, which catches one that contains itself.
        if (const auto [known, is_new] = known_.try_emplace(type); !is_new)
            return known->second;
        const Record *record = find_name(records_, type);
        return known_[type] = record && depth < limits::value_depth ? measure(*record, depth) : Shape{};
    }

    std::vector<ItemMember> members(std::string_view type)
    {
        const NumberType *number = find_number_type(type);
        if (number && number->kind == NumberType::Kind::complex) {
            const std::string_view part = number->name.substr(1);
            return {{"re", part, 0, number->size / 2}, {"im", part, number->size / 2, number->size / 2}};
        }
        std::vector<ItemMember> members;
        if (!find_field_type(type, records_) && of(type).size)
            measure(*find_name(records_, type), 0, &members);
        return members;
    }

private:
    Shape measure(const Record &record, std::size_t depth, std::vector<ItemMember> *members = nullptr)
    {
        Shape whole;
        for (const Field &field : record.fields) {
            const Shape part = of(field.type, depth + 1);
            const auto count = static_cast<std::size_t>(field.count.value_or(1));
            if (!part.size || !count || count > limits::item_bytes)
                return {};
            const std::size_t offset = round_up(whole.size, part.alignment);
            if (members)
                members->push_back({field.name, field.type, offset, part.size, field.count});
            whole.size = offset + part.size * count;
            whole.alignment = std::max(whole.alignment, part.alignment);
            whole.height = std::max(whole.height, part.height + 1);
            if (whole.size > limits::item_bytes || whole.height > limits::value_depth)
                return {};
        }
        return {round_up(whole.size, whole.alignment), whole.alignment, whole.height};
    }

    Records records_;
    std::unordered_map<std::string_view, Shape> known_;
};

struct ColumnFinder {
    Records records;
    Shapes shapes;
    const std::size_t most;
    const Grain grain;
    std::vector<Column> columns;

    void add(std::string_view type, const std::string &path, std::size_t offset)
    {
        const NumberType *number = path.empty() ? find_number_type(type) : find_field_type(type, records);
        if (number && (number->kind != NumberType::Kind::complex || !grain.splits_complex))
            return columns.push_back({path.empty() ? "value" : path, offset, number});
        for (ItemMember member : shapes.members(type)) {
            const std::int64_t count = member.count.value_or(1);
            const NumberType *element = find_field_type(member.type, records);
            if (element == &text_type ||
                (element && element != &time_type && count > grain.longest_split_array)) {
                member.count.reset();
                columns.push_back(
                    {member.path_in(path, 0), offset + member.offset, element, std::size_t(count)});
                continue;
            }
            for (std::int64_t i = 0; i < count && columns.size() < most; ++i)
                add(member.type, member.path_in(path, i), offset + member.offset + i * member.size);
        }
    }
};

} // namespace

const NumberType *find_field_type(std::string_view name, Records records)
{
    for (const NumberType *type : {&text_type, &time_type})
        if (type->name == name && !find_name(records, name))
            return type;
    return find_number_type(name);
}

std::optional<std::int64_t> parse_time(std::string_view text)
{
    std::int64_t time = 0;
    return danbi_parse_time(text.begin(), text.end(), 0, &time) ? std::optional(time) : std::nullopt;
}

std::optional<std::size_t> item_size(std::string_view type, Records records)
{
    const std::size_t size = Shapes(records).of(type).size;
    return size ? std::optional(size) : std::nullopt;
}

std::string ItemMember::path_in(const std::string &outer, std::size_t element) const
{
    const std::string path = outer.empty() ? std::string(name) : fmt::format("{}.{}", outer, name);
    return count ? fmt::format("{}[{}]", path, element) : path;
}

std::vector<ItemMember> members_of(std::string_view type, Records records)
{
    return Shapes(records).members(type);
}

std::string_view Column::characters_in(std::string_view item) const
{
    const std::string_view bytes = item.substr(offset, count);
    return bytes.substr(0, bytes.find('\0'));
}

std::string Column::text_in(std::string_view item) const
{
    if (type == &text_type)
        return fmt::format("{:?}", characters_in(item));
    if (type == &time_type) {
        std::int64_t time = 0;
        std::memcpy(&time, &item[offset], sizeof time);
        char text[danbi_longest_time];
        return time == DANBI_NO_TIME ? "no time" : std::string(text, danbi_format_time(text, time));
    }
    return with_number(*type, &item[offset], [](auto number) { return fmt::format("{}", number); });
}

double Column::value_in(std::string_view item) const
{
    return with_number(*type, &item[offset], [](auto number) { return static_cast<double>(number); });
}

std::vector<Column> columns_of(std::string_view type, Records records, std::size_t most, Grain grain)
{
    ColumnFinder finder{records, Shapes(records), most, grain};
    finder.add(type, "", 0);
    return std::move(finder.columns);
}

std::string item_text(std::string_view type, Records records, std::string_view item)
{
    constexpr std::size_t most = 32;
    const std::vector<Column> columns = columns_of(type, records, most + 1);
    if (find_number_type(type) && columns.size() == 1)
        return columns.front().text_in(item);
    std::vector<std::string> parts;
    parts.reserve(columns.size());
    for (const Column &column : columns)
        parts.push_back(parts.size() < most ? column.name + " = " + column.text_in(item) : "...");
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

} // namespace danbi::graphs
