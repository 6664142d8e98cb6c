// One view: its title and buttons, its instrument, and a line on what it shows.
#pragma once

#include "app/studio/viewers/instruments/instrument.h"

#include <QWidget>

#include <optional>

class QLabel;
class QStackedLayout;
class QToolButton;

namespace danbi::studio {

class Form;

class ViewTile : public QWidget {
    Q_OBJECT

public:
    explicit ViewTile(ViewSpec spec);
    ~ViewTile() override;

    const ViewSpec &spec() const { return spec_; }
    // Shows the last catch in the new way, so that a finished run can be looked at again.
    void set_spec(ViewSpec spec);
    void set_stream(const streams::Stream &stream);

    // Nothing while it is frozen, or cannot show this type.
    std::optional<Catch> wanted() const;
    void feed(std::uint64_t first, std::string_view bytes);
    void clear();
    // What stands in place of the instrument until it has been fed.
    void set_idle_text(const QString &text);

signals:
    void wanted_changed();
    void close_requested();
    void move_requested(); // into a window of its own, or back

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    QString fault() const;
    void rebuild();
    void show_state();

    ViewSpec spec_;
    streams::Stream stream_;
    bool is_probe_outdated_ = false;
    std::unique_ptr<Instrument> instrument_;
    std::uint64_t last_first_ = 0;
    std::string last_items_;
    bool is_fed_ = false;
    QString idle_text_;
    QLabel *title_;
    QLabel *notice_;
    QLabel *summary_;
    QToolButton *freeze_;
    QStackedLayout *displays_;
    Form *form_;
};

} // namespace danbi::studio
