// Collects records from every file, judges them, and orders them for C.
#include "graphs/analysis/records.h"

#include "graphs/model/item_layout.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

Fix retyping(const std::string &from, const std::string &to)
{
    return {fmt::format("Change '{}' to '{}'", from, to), [=](Graph &graph) {
                for_each_type_use(graph, [&](std::string &type) {
                    if (type == from)
                        type = to;
                });
            }};
}

class Gatherer {
public:
    explicit Gatherer(const Scope &top) : top_(top), run_(top.run), records_(run_.result.records) {}

    void gather()
    {
        add(top_.graph().records, {top_.source.shown_path});
        for (const Kernel &kernel : top_.graph().kernels)
            if (!kernel.use.empty())
                add_used(top_.source.uses.at(kernel.use), kernel);
        for (const Record &record : records_) {
            run_.record_sizes[record.name] = item_size(record.name, records_).value_or(0);
            named_[record.name] = &record;
        }
        for (std::size_t i = 0; i < records_.size(); ++i)
            judge(records_[i], origins_[i]);
        if (!run_.has_errors)
            for (const Record &record : records_)
                place(record);
    }

private:
    struct Origin {
        std::string file;
        const Kernel *card = nullptr;
    };

    // Calls `report` with a scope that names the record's own file.
    void within(const Origin &origin, const std::function<void(const Scope &)> &report) const
    {
        if (!origin.card)
            return report(top_);
        const Source source{&top_.graph(), origin.file};
        report({run_, source, origin.card->name, origin.card->id});
    }

    void add_used(const Use &use, const Kernel &card)
    {
        if (use.kernel && seen_.insert(use.pack.get()).second)
            add(use.pack->records, {use.pack->manifest().string(), &card});
        if (use.subgraph && seen_.insert(use.subgraph).second) {
            add(use.subgraph->graph->records, {use.subgraph->shown_path, &card});
            for (const Use *inner : use.subgraph->used)
                add_used(*inner, card);
        }
    }

    void add(const std::vector<Record> &records, const Origin &origin)
    {
        for (const Record &record : records) {
            const auto refuse = [&](const std::string &message) {
                within(origin, [&](const Scope &scope) { scope.error({&record, nullptr, "name"}, message); });
            };
            const Record *known = find_name(records_, record.name);
            const std::string &known_in = known ? origins_[known - records_.data()].file : origin.file;
            if (!known && records_.size() == limits::records)
                within(origin, [&](const Scope &scope) {
                    scope.refuse({&record, nullptr, "name"},
                                 fmt::format("there are more than {} types", limits::records));
                });
            if (!known) {
                records_.push_back(record);
                origins_.push_back(origin);
            } else if (known_in == origin.file) {
                refuse(fmt::format("another type is named '{}'", record.name));
            } else if (known->fields != record.fields) {
                refuse(fmt::format("the type '{}' has other fields in {}", record.name, known_in));
            }
        }
    }

    void judge(const Record &record, const Origin &origin) const
    {
        within(origin, [&](const Scope &scope) {
            scope.error({&record, nullptr, "name"}, name_fault(record.name, NameUse::record),
                        renaming_of(record.id, record.name));
            if (record.fields.empty())
                return scope.error({&record, nullptr, "fields"},
                                   fmt::format("the type '{}' has no fields", record.name));
            std::unordered_set<std::string_view> names;
            for (const Field &field : record.fields) {
                const Site site{&record, &field, "name"};
                scope.error(site, name_fault(field.name, NameUse::member), renaming_of(field.id, field.name));
                if (!names.insert(field.name).second)
                    scope.error(site, fmt::format("another field is named '{}'", field.name));
                if (field.count && *field.count < 1)
                    scope.error(site.at("count"),
                                fmt::format("the count of '{}' must be at least 1", field.name));
                const NumberType *plain = find_field_type(field.type, records_);
                if (plain == &text_type && field.count.value_or(1) == 1)
                    scope.error(site.at("count"),
                                fmt::format("the text '{}' needs a count of at least 2: its most bytes, and "
                                            "one for the zero that ends it",
                                            field.name));
                if (!plain)
                    checked_type(scope, site.at("type"), field.type, record.name + '.' + field.name);
            }
            if (!size_of_item(run_, record.name))
                scope.error({&record, nullptr, "fields"}, size_fault(record));
        });
    }

    // Empty if one of its fields, or a type inside it, has been blamed.
    std::string size_fault(const Record &record) const
    {
        std::unordered_set<const Record *> reached;
        for (std::vector<const Record *> open{&record}; !open.empty();) {
            const Record *inner = open.back();
            open.pop_back();
            for (const Field &field : inner->fields) {
                if (field.type == record.name)
                    return fmt::format("the type '{}' contains itself", record.name);
                if (const auto next = named_.find(field.type);
                    next != named_.end() && reached.insert(next->second).second)
                    open.push_back(next->second);
            }
        }
        const auto is_blamed = [&](const Field &field) {
            return field.count.value_or(1) < 1 ||
                   !(find_field_type(field.type, records_) || size_of_item(run_, field.type));
        };
        if (std::ranges::any_of(record.fields, is_blamed))
            return {};
        return fmt::format("an item of '{}' is larger than {} MiB, or nested more than {} deep", record.name,
                           limits::item_bytes >> 20, limits::value_depth);
    }

    void place(const Record &record)
    {
        if (!seen_.insert(&record).second)
            return;
        for (const Field &field : record.fields)
            if (run_.record_sizes.contains(field.type))
                place(*find_name(records_, field.type));
        run_.plan.records.push_back(record);
    }

    const Scope &top_;
    Unfolding &run_;
    std::vector<Record> &records_;
    std::vector<Origin> origins_;
    std::unordered_map<std::string_view, const Record *> named_;
    std::unordered_set<const void *> seen_;
};

} // namespace

void gather_records(const Scope &top)
{
    Gatherer(top).gather();
}

std::size_t size_of_item(const Unfolding &run, const std::string &type)
{
    if (const NumberType *number = find_number_type(type))
        return number->size;
    const auto record = run.record_sizes.find(type);
    return record == run.record_sizes.end() ? 0 : record->second;
}

std::string checked_type(const Scope &scope, const Site &site, const std::string &type,
                         std::string_view subject)
{
    if (size_of_item(scope.run, type))
        return type;
    if (type.empty()) {
        scope.error(site, fmt::format("'{}' needs a type", subject));
    } else if (find_field_type(type, scope.run.result.records)) {
        scope.error(site,
                    fmt::format("'{}' cannot be a {}, which only a field of a [[type]] can", subject, type));
    } else if (!scope.run.record_sizes.contains(type)) {
        std::vector<std::string_view> numbers;
        for (const NumberType &number : number_types())
            numbers.push_back(number.name);
        std::string meant = canonical_type(type);
        if (!find_number_type(meant))
            meant = scope.suggest(type, [&] { return names_in(scope.run.result.records); });
        const std::string message = fmt::format("unknown type '{}' of '{}'", type, subject);
        const bool is_field = std::ranges::any_of(scope.run.result.records, [&](const Record &record) {
            return subject.starts_with(record.name + '.');
        });
        if (meant.empty())
            scope.error(site, fmt::format("{}; there are {}, and each [[type]]{}", message, listed(numbers),
                                          is_field ? "; a field may also be text or time" : ""));
        else
            scope.error(site, message + did_you_mean(meant), retyping(type, meant));
    }
    return {};
}

} // namespace danbi::graphs
