#include "app/studio/panels/controls/front_panel.h"

#include "app/studio/panels/widgets/labels.h"

#include <QLabel>
#include <QSplitter>
#include <QToolButton>

namespace danbi::studio {

FrontPanel::FrontPanel(QWidget *views)
    : views_(views),
      way_back_(new QWidget),
      side_(new QWidget),
      fill_button_(icon_button("fit", tr("Fill the window"), [this] { emit fill_toggled(); })),
      left_out_(paragraph(tr("The inspector has the other parameters.")))
{
    constexpr int narrowest_side = 220, usual_side = 270;
    setAccessibleName(views->accessibleName());
    hbox(way_back_,
         {{title_label(tr("Front panel"), 14), 1},
          push_button(tr("Back to the diagram"), [this] { emit fill_toggled(); })},
         {14, 6, 8, 6});

    auto *contents = new QWidget;
    column_ = vbox(nullptr, {}, {}, 8);
    vbox(contents, {column_, left_out_, Cell()}, {12, 0, 12, 8});
    QScrollArea *scroll = scrolled(contents);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QBoxLayout *heading = hbox(nullptr, {{section_heading(tr("Controls")), 1}, fill_button_}, {12, 4, 8, 2});
    heading->addStrut(24);
    vbox(side_, {heading, {scroll, 1}}, {}, 0);
    side_->setAccessibleName(tr("Controls"));
    side_->setMinimumWidth(narrowest_side);

    auto *splitter = new QSplitter;
    splitter->addWidget(views);
    splitter->addWidget(side_);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({usual_side, usual_side});
    vbox(this, {way_back_, {splitter, 1}}, {}, 0);
    set_fills_window(false);
    present({});
}

void FrontPanel::present(std::vector<ControlState> states)
{
    left_out_->setVisible(states.size() > most_controls);
    states.resize(std::min(states.size(), most_controls));
    // A control stays for as long as all before it do, so it keeps the keyboard and its drag.
    std::size_t kept = 0;
    while (kept < std::min(states.size(), names_.size()) && names_[kept] == states[kept].parameter.name)
        ++kept;
    for (; controls_.size() > kept; controls_.pop_back(), names_.pop_back()) {
        for (QObject *part : controls_.back()->children())
            part->blockSignals(true); // What is half typed is not meant for the graph that comes next.
        controls_.back()->hide();
        controls_.back()->deleteLater();
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
        if (i >= kept) {
            names_.push_back(states[i].parameter.name);
            controls_.push_back(new Control(std::bind_front(&FrontPanel::value_set, this)));
            column_->addWidget(controls_.back());
        }
        controls_[i]->present(std::move(states[i]));
    }
    side_->setVisible(has_controls());
    setFocusProxy(has_controls() ? controls_.front() : views_);
}

void FrontPanel::set_fills_window(bool fills)
{
    way_back_->setVisible(fills);
    fill_button_->setHidden(fills);
}

} // namespace danbi::studio
