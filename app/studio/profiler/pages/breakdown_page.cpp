// Where the workers' time went, in all and as the run went on, and which rule of the scheduler sent them.
#include "app/studio/canvas/live/units.h"
#include "app/studio/panels/plot/plot.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/colors.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/model/run_wording.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/profiler/pages/profile_page.h"
#include "app/studio/profiler/timeline/time_axis.h"

#include <QGridLayout>
#include <QLabel>
#include <QLocale>

#include <array>

namespace danbi::studio {
namespace {

using launch::Breakdown, launch::Decisions;

struct Part {
    const char *name;
    const char *help;
    double Breakdown::*seconds;
};

constexpr std::array<Part, 5> parts{{
    {"Kernel code", "In the kernels' own code", &Breakdown::kernel_seconds},
    {"Queue operations", "Reserving and committing", &Breakdown::queue_seconds},
    {"Scheduler", "Choosing the next kernel", &Breakdown::scheduler_seconds},
    {"Stall", "Waiting for a turn", &Breakdown::stall_seconds},
    {"Idle", "With nothing to do", &Breakdown::idle_seconds},
}};

struct Rule {
    const char *name;
    const char *help;
    std::uint64_t Decisions::*count;
};

constexpr std::array<Rule, 5> rules{{
    {"QES", "A queue was full or empty, so the worker went to its other end", &Decisions::qes},
    {"PSS", "A queue was nearly so, and the worker moved before it had to", &Decisions::pss},
    {"PRS", "After a long stall, the worker moved at random", &Decisions::prs},
    {"Steals", "The worker took a task from another", &Decisions::steals},
    {"Fallbacks", "No chosen kernel could fire, so the worker took any that could", &Decisions::fallbacks},
}};

QString exact_percent(double part, double whole)
{
    return QString::number(whole > 0 ? 100 * part / whole : 0, 'f', 1) + '%';
}

constexpr std::size_t plotted_parts = parts.size() - 1; // The rest is idle time.

// Each part's share of the workers' time as the run went on, in steps between samples.
Chart shares_over_time(const Profile &profile)
{
    constexpr double most_steps = 200;
    const Span span = profile.span().value_or(Span{0, profile.length()});
    Chart chart{.x = run_time(),
                .y = {.unit = "%", .takes_prefixes = false},
                .style = TraceStyle::area,
                .x_range = Interval{double(span.from), double(span.to)},
                .y_range = Interval{0, 100}};
    for (const Part &part : std::span(parts).first(plotted_parts))
        chart.traces.push_back({.name = Plot::tr(part.name)});
    Breakdown before;
    double since = 0;
    for (const launch::RunStats &sample : profile.history().samples()) {
        const double time = sample.seconds * 1e9;
        if (time - since < double(span.length()) / most_steps || time <= since)
            continue;
        const double whole = std::max(sample.workers, 1) * (time - since) / 1e9;
        for (std::size_t i = 0; i < plotted_parts; ++i) {
            const double gain = sample.breakdown.*parts[i].seconds - before.*parts[i].seconds;
            Trace &trace = chart.traces[i];
            trace.xs.insert(trace.xs.end(), {since, time});
            trace.values.insert(trace.values.end(), 2, 100 * std::clamp(gain / whole, 0.0, 1.0));
        }
        before = sample.breakdown;
        since = time;
    }
    return chart;
}

class BreakdownPage : public ProfilePage {
public:
    explicit BreakdownPage(Profile &profile) : ProfilePage(profile, tr("Breakdown"))
    {
        QGridLayout *times = make_grid(heading_);
        for (const Part &part : parts)
            part_lines_.push_back(add_line(*times, tr(part.name), tr(part.help)));
        total_ = add_line(*times, tr("Total"), tr("The workers, times the run's length"));
        no_core_ = add_line(*times, tr("Of that, no core"),
                            tr("Busy workers that waited while their cores ran something else"));
        QGridLayout *own = make_grid(section_heading(tr("On threads of their own")));
        const QString whose = tr("Blocking kernels, such as those in Python, are on no worker");
        for (const QString &name : {tr("Computing"), tr("Asleep"), tr("No core")})
            own_lines_.push_back(add_line(*own, name, whose));
        own->setContentsMargins({});
        own_threads_->setLayout(own);
        QGridLayout *decisions = make_grid(section_heading(tr("Scheduler's decisions")));
        for (const Rule &rule : rules)
            rule_lines_.push_back(add_line(*decisions, rule.name, tr(rule.help)));

        auto *contents = new QWidget;
        plot_->setAccessibleName(tr("Breakdown, plot"));
        plot_->setMinimumWidth(200);
        hbox(contents, {times, own_threads_, {plot_, 1}, decisions}, {4, 4, 4, 2}, 12);
        for (QGridLayout *grid : {times, own, decisions})
            grid->setRowStretch(grid->rowCount(), 1);
        set_contents(contents);
    }

private:
    struct Line {
        QLabel *swatch, *amount, *share;
    };

    static QGridLayout *make_grid(QLabel *heading)
    {
        auto *grid = new QGridLayout;
        grid->setHorizontalSpacing(5);
        grid->setVerticalSpacing(2);
        grid->addWidget(heading, 0, 0, 1, 4);
        return grid;
    }

    static Line add_line(QGridLayout &grid, const QString &name, const QString &help)
    {
        const Line line{plain_label({}), plain_label({}), muted_label({})};
        line.amount->setAccessibleName(name);
        line.share->setAccessibleName(tr("%1, share").arg(name));
        for (QLabel *figure : {line.amount, line.share}) {
            figure->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
            figure->setMinimumWidth(46);
        }
        const int row = grid.rowCount();
        int column = 0;
        for (QLabel *label : {line.swatch, plain_label(name), line.amount, line.share}) {
            label->setToolTip(plain_tooltip(help));
            grid.addWidget(label, row, column++);
        }
        return line;
    }

    static void show_time(const Line &line, double seconds, double whole)
    {
        line.amount->setText(format_duration(seconds));
        line.share->setText(exact_percent(seconds, whole));
    }

    void show_own_threads(const launch::RunStats &stats)
    {
        std::array<double, 3> times{};
        double whole = 0;
        for (const launch::KernelStats &kernel : stats.kernels)
            if (kernel.blocking) {
                times = {times[0] + kernel.load_seconds(), times[1] + kernel.asleep_seconds(),
                         times[2] + kernel.core_wait_seconds};
                whole += kernel.work_seconds;
            }
        for (std::size_t i = 0; i < times.size(); ++i)
            show_time(own_lines_[i], times[i], whole);
        own_threads_->setVisible(whole > 0);
    }

    QString refresh() override
    {
        const launch::RunStats stats = profile_.stats();
        const double whole = stats.workers * stats.seconds;
        heading_->setText(tr("%1 × %2").arg(workers_text(stats.workers), format_duration(stats.seconds)));
        double sum = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const double seconds = stats.breakdown.*parts[i].seconds;
            sum += seconds;
            show_time(part_lines_[i], seconds, whole);
            if (i < plotted_parts)
                part_lines_[i].swatch->setPixmap(swatch(trace_pen(i).color()).pixmap(swatch_size));
        }
        show_time(total_, sum, whole);
        show_time(no_core_, stats.core_wait_seconds, whole);
        show_own_threads(stats);
        plot_->present(shares_over_time(profile_));

        double decisions = 0;
        for (const Rule &rule : rules)
            decisions += double(stats.decisions.*rule.count);
        for (std::size_t i = 0; i < rules.size(); ++i) {
            const std::uint64_t count = stats.decisions.*rules[i].count;
            rule_lines_[i].amount->setText(QLocale().toString(qulonglong{count}));
            rule_lines_[i].share->setText(exact_percent(double(count), decisions));
        }
        return whole > 0 ? QString() : tr("Press F5 to see where the workers' time goes.");
    }

    QLabel *heading_ = section_heading({});
    std::vector<Line> part_lines_, own_lines_, rule_lines_;
    Line total_{}, no_core_{};
    QWidget *own_threads_ = new QWidget;
    Plot *plot_ = new Plot;
};

} // namespace

QWidget *make_breakdown_page(Profile &profile)
{
    return new BreakdownPage(profile);
}

} // namespace danbi::studio
