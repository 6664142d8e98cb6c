#include "app/studio/viewers/view_tile.h"

#include "app/studio/canvas/picture.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/plot/plot.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/viewers/view_settings.h"
#include "graphs/file/disk.h"

#include <QCloseEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QStackedLayout>
#include <QToolButton>

namespace danbi::studio {
namespace {

constexpr int settings_width = 250;
constexpr QSize least_display(240, 90);

QString heading_of(const ViewSpec &spec)
{
    if (spec.others.empty() || most_queues(spec.kind) == 1)
        return spec.title;
    QStringList names{spec.short_title()};
    for (const ViewSpec &other : spec.others)
        names << other.short_title();
    return spec.settings.plot.isEmpty() ? names.mid(0, most_queues(spec.kind)).join(", ")
                                        : spec.settings.plot;
}

} // namespace

ViewTile::ViewTile(ViewSpec spec)
    : view_(std::move(spec)),
      title_(title_label({}, 13)),
      notice_(paragraph({})),
      summary_(elided_label({})),
      single_(icon_button("single-shot", tr("Single shot"), [this] { toggle_single_shot(); })),
      freeze_(icon_button("freeze", tr("Freeze"), [this] { view_.set_frozen(freeze_->isChecked()); })),
      adjust_(icon_button("settings", tr("View settings"),
                          [this] {
                              settings_->setVisible(adjust_->isChecked());
                              show_spec();
                          })),
      more_(icon_button("ellipsis", tr("View menu"),
                        [this] { open_menu(more_->mapToGlobal(more_->rect().bottomLeft())); })),
      displays_(new QStackedLayout),
      form_(new Form)
{
    QScrollArea *settings = scrolled(form_);
    settings->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    settings->setFixedWidth(settings_width);
    settings->hide();
    settings_ = settings;
    for (QToolButton *button : {single_, freeze_, adjust_})
        button->setCheckable(true);

    QToolButton *move =
        icon_button("window", tr("Move to or from its own window"), [this] { emit move_requested(); });
    QBoxLayout *header = hbox(nullptr, {{title_, 1}, single_, freeze_, adjust_, move, more_}, {}, 2);
    if (view_.spec().is_probe)
        header->addWidget(icon_button("close", tr("Remove the probe"), [this] { emit close_requested(); }));

    notice_->setAlignment(Qt::AlignCenter);
    notice_->setMargin(12);
    notice_->setBackgroundRole(QPalette::Base);
    notice_->setAutoFillBackground(true);
    notice_->setMinimumSize(least_display);
    displays_->addWidget(notice_);
    summary_->setForegroundRole(QPalette::PlaceholderText);

    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(8, 2, 8, 4);
    layout->setSpacing(3);
    layout->addLayout(header, 0, 0, 1, 2);
    layout->addLayout(displays_, 1, 0);
    layout->addWidget(settings, 1, 1, 2, 1);
    layout->addWidget(summary_, 2, 0);
    layout->setRowStretch(1, 1);
    layout->setColumnStretch(0, 1);
    setFocusProxy(freeze_);

    connect(&view_, &View::changed, this, &ViewTile::show_spec);
    connect(&view_, &View::fed, this, &ViewTile::show_state);
    show_spec();
}

void ViewTile::set_idle_text(const QString &text)
{
    idle_text_ = text;
    show_state();
}

void ViewTile::closeEvent(QCloseEvent *event)
{
    event->ignore();
    emit move_requested();
}

void ViewTile::contextMenuEvent(QContextMenuEvent *event)
{
    open_menu(event->globalPos());
}

// The row or the menu that asks for a change is itself replaced by it.
void ViewTile::change_later(const ViewSpec &spec)
{
    QMetaObject::invokeMethod(this, [this, spec] { view_.set_spec(spec); }, Qt::QueuedConnection);
}

void ViewTile::toggle_single_shot()
{
    if (!view_.is_armed())
        return view_.arm();
    ViewSpec running = spec();
    running.settings.trigger = true;
    running.settings.mode = "auto";
    view_.set_spec(running);
}

void ViewTile::open_menu(QPoint place)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Save &Data…"), this, &ViewTile::data_requested)->setEnabled(view_.display());
    menu->addAction(tr("Save &Picture…"), this, &ViewTile::picture_requested)->setEnabled(view_.display());
    menu->addSeparator();
    if (shows_frequencies(spec().kind))
        add_click_menu(*menu);
    for (const ViewSpec &other : spec().others)
        menu->addAction(
            tr("Remove %1").arg(without_mnemonic(other.short_title())), this, [this, queue = other.queue] {
                ViewSpec edited = spec();
                std::erase_if(edited.others, [&](const ViewSpec &each) { return each.queue == queue; });
                change_later(edited);
            });
    menu->popup(place);
}

void ViewTile::add_click_menu(QMenu &menu)
{
    QMenu *choices = menu.addMenu(tr("A &Click Sets"));
    const auto offer = [&](const QString &text, const QString &name) {
        QAction *action = choices->addAction(text, this, [this, name] {
            ViewSpec edited = spec();
            edited.settings.click_sets = name;
            change_later(edited);
        });
        action->setCheckable(true);
        action->setChecked(name == spec().settings.click_sets);
    };
    offer(tr("Nothing"), {});
    for (const LiveNumber &number : view_.live())
        offer(without_mnemonic(number.name), number.name);
    if (view_.live().empty())
        choices->addAction(tr("A run lists its live parameters here"))->setEnabled(false);
    choices->addSeparator();
    QAction *relative =
        choices->addAction(tr("As an &Offset from the Centre"), this, [this](bool is_relative) {
            ViewSpec edited = spec();
            edited.settings.click_relative = is_relative;
            change_later(edited);
        });
    relative->setCheckable(true);
    relative->setChecked(spec().settings.click_relative);
}

void ViewTile::show_spec()
{
    title_->setText(heading_of(spec()));
    title_->setToolTip(plain_tooltip(spec().title + " · " + qt(spec().shape.type)));
    summary_->setAccessibleName(tr("Summary of %1").arg(spec().title));
    setAccessibleName(spec().title);
    setWindowTitle(heading_of(spec()));
    single_->setVisible(spec().kind == ViewKind::scope);
    if (!settings_->isHidden())
        form_->present([this] {
            describe_view_settings(*form_, spec(), view_.followed(),
                                   [this](const ViewSpec &edited) { change_later(edited); });
        });
    show_state();
}

void ViewTile::show_state()
{
    const QString fault = view_.fault(), summary = view_.summary();
    notice_->setText(fault.isEmpty() ? idle_text_ : fault);
    QWidget *display = view_.display() ? view_.display() : notice_;
    if (displays_->indexOf(display) < 0)
        displays_->addWidget(display);
    displays_->setCurrentWidget(display);
    single_->setChecked(view_.is_armed());
    freeze_->setChecked(view_.is_frozen());
    summary_->setText(view_.is_frozen() ? tr("Frozen · %1").arg(summary) : summary);
    summary_->setToolTip(plain_tooltip(summary));
}

QString ViewTile::save_picture(const QString &path) const
{
    constexpr double caption = 26, margin = 10;
    QWidget &display = *displays_->currentWidget();
    const QSizeF size(display.width(), display.height() + 2 * caption);
    const auto paint = [&](QPainter &painter) {
        const Theme &theme = Theme::current();
        painter.fillRect(QRectF({}, size), theme.field);
        const auto write = [&](double top, const QFont &font, const QColor &colour, const QString &text) {
            const QRectF row(margin, top, size.width() - 2 * margin, caption);
            painter.setFont(font);
            painter.setPen(colour);
            painter.drawText(row, Qt::AlignVCenter | Qt::TextSingleLine,
                             QFontMetricsF(font).elidedText(text, Qt::ElideRight, row.width()));
        };
        write(0, theme.title_font, theme.text, heading_of(spec()));
        write(size.height() - caption, theme.label_font, theme.muted_text, view_.summary());
        painter.translate(0, caption);
        if (auto *plot = qobject_cast<Plot *>(&display))
            plot->draw(painter);
        else
            display.render(&painter);
    };
    return qt(save_drawing(std_path(path), {size, heading_of(spec()), view_.summary(), paint}).value_or(""));
}

QString ViewTile::save_data(const QString &path) const
{
    return qt(graphs::save_file(std_path(path), view_.csv()).value_or(""));
}

} // namespace danbi::studio
