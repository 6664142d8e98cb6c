// A graph's views, with the controls of its live parameters beside them. The controls fold away while there
// are none.
#pragma once

#include "app/studio/panels/controls/control.h"

class QBoxLayout;
class QSplitter;

namespace danbi::studio {

class FrontPanel : public QWidget {
    Q_OBJECT

public:
    static constexpr std::size_t most_controls = 100;

    explicit FrontPanel(QWidget *views); // It takes the views over.

    void present(std::vector<ControlState> states);
    bool has_controls() const { return !controls_.empty(); }

    // While it fills the window, a bar above it leads back.
    void set_fills_window(bool fills);

signals:
    void value_set(const std::string &name, const danbi::graphs::Value &value, const QString &gesture);
    void fill_toggled();

private:
    QWidget *views_;
    QWidget *way_back_;
    QWidget *side_;
    QWidget *fill_button_;
    QBoxLayout *column_;
    QLabel *left_out_;
    std::vector<std::string> names_;
    std::vector<Control *> controls_;
};

} // namespace danbi::studio
