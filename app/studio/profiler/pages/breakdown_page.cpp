// Where the workers' time went, in all and as the run went on, and which rule of the scheduler sent them.
#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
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
#include <QPainter>

#include <array>

namespace danbi::studio {
namespace {

using launch::Breakdown, launch::Decisions;

struct Part {
    const char *name;
    const char *help;
    double Breakdown::*seconds;
    QColor Theme::*colour;
};

constexpr std::array<Part, 5> parts{{
    {"Kernel code", "In the kernels' own code", &Breakdown::kernel_seconds, &Theme::working},
    {"Queue operations", "Reserving and committing", &Breakdown::queue_seconds, &Theme::accent},
    {"Scheduler", "Choosing the next kernel", &Breakdown::scheduler_seconds, &Theme::feedback},
    {"Stall", "Waiting for a turn", &Breakdown::stall_seconds, &Theme::ticket},
    {"Idle", "With nothing to do", &Breakdown::idle_seconds, &Theme::button},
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

// The parts stacked from the bottom up, in a column for each step between two samples.
class StackedChart : public QWidget {
public:
    explicit StackedChart(const Profile &profile) : profile_(profile) {}

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const TimeAxis axis{profile_.span().value_or(Span{0, profile_.length()}), 0, double(width())};
        const int bottom = height() - axis_height;
        axis.paint(painter, bottom);
        Breakdown before;
        int left = 0;
        for (const launch::RunStats &sample : profile_.history().samples()) {
            const double x = (sample.seconds * 1e9 - double(axis.span.from)) * axis.pixels_per_nano();
            const int right = qRound(std::clamp(x, 0.0, axis.width));
            if (right > left)
                paint_column(painter, QRect(left, 0, right - left, bottom), before, sample.breakdown);
            if (right > left || right == 0)
                before = sample.breakdown;
            left = right;
        }
    }

private:
    static void paint_column(QPainter &painter, QRect area, const Breakdown &before, const Breakdown &after)
    {
        const auto gain = [&](const Part &part) {
            return std::max(0.0, after.*part.seconds - before.*part.seconds);
        };
        double whole = 0, below = 0;
        for (const Part &part : parts)
            whole += gain(part);
        if (whole == 0)
            return;
        const int height = area.height();
        for (const Part &part : parts) {
            area.setHeight(qRound(height * (1 - below / whole))); // those above paint over the rest
            painter.fillRect(area, Theme::current().*part.colour);
            below += gain(part);
        }
    }

    const Profile &profile_;
};

class BreakdownPage : public ProfilePage {
public:
    explicit BreakdownPage(Profile &profile) : ProfilePage(profile, tr("Breakdown"))
    {
        QGridLayout *times = make_grid(heading_);
        for (const Part &part : parts)
            part_lines_.push_back(add_line(*times, tr(part.name), tr(part.help)));
        total_ = add_line(*times, tr("Total"), tr("The workers, times the run's length"));
        QGridLayout *decisions = make_grid(section_heading(tr("Scheduler's decisions")));
        for (const Rule &rule : rules)
            rule_lines_.push_back(add_line(*decisions, rule.name, tr(rule.help)));

        auto *contents = new QWidget;
        hbox(contents, {times, {new StackedChart(profile), 1}, decisions}, {4, 6, 4, 2}, 28);
        for (QGridLayout *grid : {times, decisions})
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
        grid->setSpacing(5);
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
            figure->setMinimumWidth(54);
        }
        const int row = grid.rowCount();
        int column = 0;
        for (QLabel *label : {line.swatch, plain_label(name), line.amount, line.share}) {
            label->setToolTip(plain_tooltip(help));
            grid.addWidget(label, row, column++);
        }
        return line;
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
            part_lines_[i].swatch->setPixmap(swatch(Theme::current().*parts[i].colour).pixmap(swatch_size));
            part_lines_[i].amount->setText(format_duration(seconds));
            part_lines_[i].share->setText(exact_percent(seconds, whole));
        }
        total_.amount->setText(format_duration(sum));
        total_.share->setText(exact_percent(sum, whole));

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
    std::vector<Line> part_lines_, rule_lines_;
    Line total_{};
};

} // namespace

QWidget *make_breakdown_page(Profile &profile)
{
    return new BreakdownPage(profile);
}

} // namespace danbi::studio
