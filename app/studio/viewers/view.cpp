#include "app/studio/viewers/view.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/plot/plot.h"

namespace danbi::studio {
namespace {

// Gives `spec` without the settings that an instrument can take as it runs.
ViewSpec without_adjustments(ViewSpec spec)
{
    ViewSettings &settings = spec.settings;
    settings.minimum = settings.maximum = settings.level = settings.centre_frequency = 0;
    settings.click_sets.clear();
    settings.click_relative = false;
    settings.marked.reset();
    for (ViewSpec &other : spec.others)
        other = without_adjustments(other);
    return spec;
}

bool has_same_others(const ViewSpec &one, const ViewSpec &other)
{
    return std::ranges::equal(one.others, other.others, [](const ViewSpec &a, const ViewSpec &b) {
        return a.queue == b.queue && a.shape == b.shape;
    });
}

QString fault_of(const ViewSpec &spec, ViewKind kind)
{
    if (!fits(kind, spec.shape))
        return View::tr("Items of %1 cannot be shown in this way. Choose another in the settings.")
            .arg(qt(spec.shape.type));
    if (kind != ViewKind::image &&
        spec.shape.channels_of(spec.settings.field, kind == ViewKind::text).empty())
        return View::tr("%1 has no field '%2'. Choose one in the settings.")
            .arg(qt(spec.shape.type), spec.settings.field);
    return {};
}

} // namespace

View::View(ViewSpec spec) : spec_(std::move(spec))
{
    rebuild();
}

void View::set_spec(ViewSpec spec)
{
    if (spec == spec_)
        return;
    const ViewSpec old = std::exchange(spec_, std::move(spec));
    refusal_.clear();
    if (old.shape != spec_.shape)
        last_ = {};
    if (!has_same_others(old, spec_)) {
        streams_.resize(std::min<std::size_t>(streams_.size(), 1));
        last_.parts.resize(std::min<std::size_t>(last_.parts.size(), 1));
        spent_.reset();
    }
    if (old.settings.mode != spec_.settings.mode) {
        last_.edge.reset();
        spent_.reset();
    }
    // A centre that is typed here renames the frequencies, where a tuned one moves them.
    if (old.settings.centre_frequency != spec_.settings.centre_frequency)
        rebuild();
    else
        refresh();
    emit wanted_changed();
}

void View::tune(const ViewSettings &settings)
{
    if (std::exchange(spec_.settings, settings) == settings)
        return;
    refresh();
    emit wanted_changed();
}

void View::set_streams(std::vector<streams::Stream> streams)
{
    if (streams == streams_)
        return;
    streams_ = std::move(streams);
    refresh();
    // A new probe would lose what the present one has caught, which may be all of a short stream.
    is_probe_outdated_ = last_.parts.empty();
    if (!is_probe_outdated_)
        emit wanted_changed();
}

void View::set_live(std::vector<LiveNumber> live)
{
    live_ = std::move(live);
    knows_live_ = true;
    if (shows_frequencies(spec_.kind))
        refresh();
}

std::optional<Request> View::wanted() const
{
    if (!instrument_ || is_frozen_)
        return std::nullopt;
    if (spent_)
        return spent_;
    if (needs_sweep(spec_)) {
        Request request = sweep_request(spec_);
        request.shot = shot_;
        return request;
    }
    if (spec_.kind == ViewKind::text || streams_.empty() ||
        std::ranges::none_of(streams_[0].facts, &streams::Fact::is_late))
        return probe_request(spec_.queue, instrument_->wanted());
    // Until a header tells the shape of the stream, the catch must do for any.
    constexpr std::size_t likely_channels = 8;
    const std::size_t most = std::max<std::size_t>(Catch::most_bytes / spec_.shape.size, 1);
    return probe_request(spec_.queue,
                         {spec_.kind == ViewKind::image
                              ? most
                              : std::min(most, likely_channels * (instrument_->wanted().count + 1))});
}

void View::feed(std::uint64_t first, std::string_view bytes, std::size_t part,
                std::optional<std::uint64_t> edge)
{
    const bool is_shot = edge && spec_.settings.mode == "single";
    if (!instrument_ || is_frozen_ || (is_held_ && !is_shot) || part > spec_.others.size())
        return;
    const std::size_t item_size = (part == 0 ? spec_ : spec_.others[part - 1]).shape.size;
    if (item_size == 0 || bytes.size() < item_size)
        return;
    coming_.parts.resize(std::max(coming_.parts.size(), part + 1));
    coming_.parts[part] = {first, std::string(bytes.substr(0, bytes.size() - bytes.size() % item_size))};
    if (part > 0)
        return;
    last_ = std::exchange(coming_, {});
    last_.edge = edge;
    if (is_shot)
        spent_ = wanted();
    show_last();
    emit fed();
    if (std::exchange(is_probe_outdated_, false))
        emit wanted_changed();
}

void View::show_last()
{
    is_fed_ = true;
    if (needs_sweep(spec_))
        instrument_->feed_sweep(last_);
    else
        instrument_->feed(last_.parts[0].first, last_.parts[0].items);
}

void View::note_refusal(const QString &message)
{
    const auto is_named = [&](const ViewSpec &spec) {
        return message.contains("-> " + qt(spec.queue) + ' ');
    };
    if (!is_named(spec_) && !(needs_sweep(spec_) && std::ranges::any_of(spec_.others, is_named)))
        return;
    refusal_ = tr("The run refused: %1.").arg(message);
    rebuild();
    emit wanted_changed();
}

void View::clear()
{
    refusal_.clear();
    last_ = coming_ = {};
    spent_.reset();
    live_.clear();
    is_frozen_ = knows_live_ = false;
    rebuild();
}

void View::set_frozen(bool is_frozen)
{
    is_frozen_ = is_frozen;
    if (!is_frozen && spec_.settings.mode == "single")
        return arm();
    refresh();
    emit wanted_changed();
}

void View::set_held(bool is_held)
{
    is_held_ = is_held;
    refresh();
}

void View::arm()
{
    spec_.settings.mode = "single";
    last_.edge.reset();
    spent_.reset();
    is_frozen_ = false;
    ++shot_;
    rebuild();
    emit wanted_changed();
}

QString View::fault() const
{
    QString fault = refusal_.isEmpty() ? fault_of(spec_, spec_.kind) : refusal_;
    for (std::size_t i = 0; i < std::min(spec_.others.size(), most_queues(spec_.kind) - 1) && fault.isEmpty();
         ++i)
        fault = fault_of(spec_.others[i], spec_.kind);
    return fault;
}

// A scope that waits for an edge shows its level, which the user may want to move.
QWidget *View::display() const
{
    return instrument_ && (is_fed_ || spec_.settings.waits_for_edge()) ? &instrument_->display() : nullptr;
}

QString View::summary() const
{
    if (!display())
        return title_of(spec_.kind) + " · " + qt(spec_.shape.type);
    const QString &name = spec_.settings.click_sets;
    return (shows_frequencies(spec_.kind) && !name.isEmpty() && !can_pick()
                ? tr("A click cannot set '%1', which is no live number · ").arg(name)
                : QString()) +
           instrument_->summary();
}

std::string View::csv() const
{
    Csv csv;
    if (display())
        instrument_->write(csv);
    return csv.take();
}

bool View::can_pick() const
{
    return !knows_live_ || std::ranges::count(live_, spec_.settings.click_sets, &LiveNumber::name) > 0;
}

ViewSpec View::with_facts() const
{
    const auto stream = [this](std::size_t index) {
        return index < streams_.size() ? streams_[index] : streams::Stream();
    };
    ViewSpec spec = following(spec_, stream(0));
    for (std::size_t i = 0; i < spec.others.size(); ++i)
        spec.others[i] = following(spec.others[i], stream(i + 1));
    if (const auto live = std::ranges::find(live_, spec.settings.click_sets, &LiveNumber::name);
        live != live_.end())
        spec.settings.marked = live->value;
    return spec;
}

void View::refresh()
{
    ViewSpec spec = with_facts();
    if (!instrument_ || without_adjustments(spec) != without_adjustments(shown_))
        return rebuild();
    if (is_frozen_ || is_held_)
        spec.settings.centre_frequency = shown_.settings.centre_frequency;
    if (std::exchange(shown_, spec) != spec)
        instrument_->adjust(spec.settings);
    emit changed();
}

void View::rebuild()
{
    shown_ = with_facts();
    instrument_ = fault().isEmpty() ? make_instrument(shown_) : nullptr;
    is_fed_ = false;
    if (instrument_) {
        instrument_->display().setAccessibleName(tr("%1 of %2").arg(title_of(spec_.kind), spec_.title));
        const std::size_t align = instrument_->wanted().align;
        if (!last_.parts.empty() && (align == 0 || last_.parts[0].first % align == 0))
            show_last();
    }
    if (const auto *plot = instrument_ ? qobject_cast<Plot *>(&instrument_->display()) : nullptr) {
        connect(plot, &Plot::picked, this, [this](double x) {
            if (can_pick())
                emit picked(spec_.settings.click_sets, x - followed().click_origin());
        });
        connect(plot, &Plot::level_moved, this, [this](double level) {
            ViewSettings settings = spec_.settings;
            settings.level = level;
            tune(settings);
        });
    }
    emit changed();
}

} // namespace danbi::studio
