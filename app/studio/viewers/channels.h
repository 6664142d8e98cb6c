// The numbers inside an item, so that one instrument serves every type of queue.
#pragma once

#include "graphs/model/types.h"

#include <QString>

#include <complex>

namespace danbi::studio {

// A number in each item, or a long array, whose elements follow each other as samples of one signal.
struct Channel {
    QString name; // "position.x" or "rgb[1]"; empty if the item is itself the number
    const graphs::NumberType *type = nullptr;
    std::size_t offset = 0;
    std::size_t count = 1;
    std::size_t step =
        type ? type->size : 0; // The elements are this many bytes apart. A text is one element of this size.

    bool is_number() const;
    bool is_complex() const { return type->kind == graphs::NumberType::Kind::complex; }
    bool is_integer() const { return !is_complex() && type->kind != graphs::NumberType::Kind::real; }
    std::complex<double> value(const char *item, std::size_t element = 0) const;
    QString text(const char *item, std::size_t element = 0) const; // exact, also for 64-bit integers
    QString cell(const char *item, std::size_t element = 0) const; // the same, but a text has no quotes
    std::vector<Channel> real_parts() const; // This gives itself, or the two parts of a complex one.

    bool operator==(const Channel &) const = default;
};

struct ItemShape {
    std::string type;
    std::size_t size = 0; // 0 for an unknown type
    std::vector<Channel> channels;
    std::vector<Channel>
        columns; // The channels, and a record's texts and times, which only a text view shows.

    // The channels, or the columns, that are `field` or lie inside it. All of them for an empty name.
    std::vector<Channel> channels_of(const QString &field, bool of_columns = false) const;

    bool operator==(const ItemShape &) const = default;
};

ItemShape shape_of(const std::string &type, std::span<const graphs::Record> records);

} // namespace danbi::studio
