// Feeds an instrument with known signals, and reads what it shows.
#pragma once

#include "app/studio/panels/plot/plot.h"
#include "app/studio/viewers/instruments/instrument.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

#include <numbers>

namespace danbi::studio {

using testing::ElementsAre;
using testing::HasSubstr;

inline constexpr double turn = 2 * std::numbers::pi;

struct Reading {
    std::uint8_t flag;
    double level;
    std::int16_t at[2];
    float wave[6];
};

inline ItemShape shape(const std::string &type)
{
    graphs::Record record;
    record.name = "reading";
    const auto add = [&](const char *name, const char *field_type, std::optional<std::int64_t> count = {}) {
        graphs::Field &field = record.fields.emplace_back();
        field.name = name;
        field.type = field_type;
        field.count = count;
    };
    add("flag", "u8");
    add("level", "f64");
    add("at", "i16", 2);
    add("wave", "f32", 6);
    return shape_of(type, {&record, 1});
}

template <class Item>
std::string bytes_of(const std::vector<Item> &items)
{
    return {reinterpret_cast<const char *>(items.data()), items.size() * sizeof(Item)};
}

template <class Make>
auto signal(std::size_t count, Make make_item)
{
    std::vector<decltype(make_item(0.0))> items(count);
    for (std::size_t i = 0; i < count; ++i)
        items[i] = make_item(static_cast<double>(i));
    return items;
}

class Instruments : public testing::Test {
protected:
    void make(decltype(make_scope) *maker, const std::string &type, const ViewSettings &settings = {})
    {
        instrument = maker({.shape = shape(type), .settings = settings});
        instrument->display().resize(600, 300);
    }

    template <class Item>
    void feed(std::uint64_t first, const std::vector<Item> &items)
    {
        instrument->feed(first, bytes_of(items));
        picture = instrument->display().grab().toImage();
    }

    std::string hover(QPointF point)
    {
        QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(&instrument->display(), &move);
        return spoken();
    }

    Plot &plot() const { return dynamic_cast<Plot &>(instrument->display()); }
    const Trace &trace(std::size_t index = 0) const { return plot().chart().traces.at(index); }
    std::string summary() const { return instrument->summary().toStdString(); }
    std::string csv() const
    {
        Csv table;
        instrument->write(table);
        return table.take();
    }
    std::string spoken() const { return instrument->display().accessibleDescription().toStdString(); }
    std::string text() const
    {
        return dynamic_cast<QPlainTextEdit &>(instrument->display()).toPlainText().toStdString();
    }

    std::unique_ptr<Instrument> instrument;
    QImage picture;
};

} // namespace danbi::studio
