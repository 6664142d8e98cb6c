// Lays out a view, and makes its instrument anew whenever its settings change.
#include "app/studio/viewers/view_tile.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/viewers/view_settings.h"

#include <QCloseEvent>
#include <QLabel>
#include <QScrollArea>
#include <QStackedLayout>
#include <QToolButton>

namespace danbi::studio {
namespace {

constexpr int settings_width = 250;
constexpr QSize least_display(240, 90);

} // namespace

ViewTile::ViewTile(ViewSpec spec)
    : spec_(std::move(spec)),
      title_(title_label({}, 13)),
      notice_(paragraph({})),
      summary_(elided_label({})),
      freeze_(icon_button("freeze", tr("Freeze"),
                          [this] {
                              show_state();
                              emit wanted_changed();
                          })),
      displays_(new QStackedLayout),
      form_(new Form)
{
    QScrollArea *settings = scrolled(form_);
    settings->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    settings->setFixedWidth(settings_width);
    settings->hide();
    QToolButton *adjust = icon_button("settings", tr("View settings"),
                                      [settings] { settings->setVisible(settings->isHidden()); });
    adjust->setCheckable(true);
    freeze_->setCheckable(true);

    QToolButton *move =
        icon_button("window", tr("Move to or from its own window"), [this] { emit move_requested(); });
    QBoxLayout *header = hbox(nullptr, {{title_, 1}, freeze_, adjust, move}, {}, 2);
    if (spec_.is_probe)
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
    rebuild();
}

ViewTile::~ViewTile() = default;

void ViewTile::set_spec(ViewSpec spec)
{
    if (spec == spec_)
        return;
    if (spec.shape != spec_.shape)
        last_items_.clear();
    spec_ = std::move(spec);
    rebuild();
    emit wanted_changed();
}

void ViewTile::set_stream(const streams::Stream &stream)
{
    if (std::exchange(stream_, stream) == stream)
        return;
    rebuild();
    // A new probe would lose what the present one has caught, which may be all of a short stream.
    is_probe_outdated_ = last_items_.empty();
    if (!is_probe_outdated_)
        emit wanted_changed();
}

std::optional<Catch> ViewTile::wanted() const
{
    if (!instrument_ || freeze_->isChecked())
        return std::nullopt;
    if (spec_.kind == ViewKind::text || std::ranges::none_of(stream_.facts, &streams::Fact::is_late))
        return instrument_->wanted();
    // Until a header tells the shape of the stream, the catch must do for any.
    const std::size_t most = std::max<std::size_t>(Catch::most_bytes / spec_.shape.size, 1);
    return Catch{spec_.kind == ViewKind::image ? most : std::min(most, 8 * instrument_->wanted().count)};
}

void ViewTile::feed(std::uint64_t first, std::string_view bytes)
{
    if (!wanted() || bytes.size() < spec_.shape.size)
        return;
    last_first_ = first;
    last_items_ = bytes.substr(0, bytes.size() - bytes.size() % spec_.shape.size);
    instrument_->feed(first, last_items_);
    is_fed_ = true;
    show_state();
    if (std::exchange(is_probe_outdated_, false))
        emit wanted_changed();
}

void ViewTile::clear()
{
    last_items_.clear();
    freeze_->setChecked(false);
    rebuild();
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

QString ViewTile::fault() const
{
    if (!fits(spec_.kind, spec_.shape))
        return tr("Items of %1 cannot be shown in this way. Choose another in the settings.")
            .arg(qt(spec_.shape.type));
    if (spec_.kind != ViewKind::image && spec_.shape.channels_of(spec_.settings.field).empty())
        return tr("%1 has no field '%2'. Choose one in the settings.")
            .arg(qt(spec_.shape.type), spec_.settings.field);
    return {};
}

void ViewTile::rebuild()
{
    instrument_ = fault().isEmpty() ? make_instrument(following(spec_, stream_)) : nullptr;
    is_fed_ = false;
    if (instrument_) {
        instrument_->display().setAccessibleName(tr("%1 of %2").arg(title_of(spec_.kind), spec_.title));
        displays_->addWidget(&instrument_->display());
        const std::size_t align = instrument_->wanted().align;
        is_fed_ = !last_items_.empty() && (align == 0 || last_first_ % align == 0);
        if (is_fed_)
            instrument_->feed(last_first_, last_items_);
    }
    title_->setText(spec_.title);
    title_->setToolTip(plain_tooltip(spec_.title + " · " + qt(spec_.shape.type)));
    summary_->setAccessibleName(tr("Summary of %1").arg(spec_.title));
    setAccessibleName(spec_.title);
    setWindowTitle(spec_.title);
    // Later, since the row that asks for a change is described anew by it.
    const auto change = [this](const ViewSpec &edited) {
        QMetaObject::invokeMethod(this, [this, edited] { set_spec(edited); }, Qt::QueuedConnection);
    };
    form_->present([&] { describe_view_settings(*form_, spec_, stream_, change); });
    show_state();
}

void ViewTile::show_state()
{
    notice_->setText(instrument_ ? idle_text_ : fault());
    displays_->setCurrentWidget(is_fed_ ? &instrument_->display() : notice_);
    const QString summary =
        is_fed_ ? instrument_->summary() : title_of(spec_.kind) + " · " + qt(spec_.shape.type);
    summary_->setText(freeze_->isChecked() ? tr("Frozen · %1").arg(summary) : summary);
    summary_->setToolTip(plain_tooltip(summary));
}

} // namespace danbi::studio
