// The child prints one JSON report, or else says on standard error why it could not run the graph.
#include "app/studio/profiler/pages/verify_page.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/run_wording.h"

#include <QFileInfo>
#include <QLabel>
#include <QLocale>

namespace danbi::studio {
namespace {

constexpr qsizetype longest_tagged_value = 24;

QString value_text(const std::optional<std::string> &value)
{
    return value ? qt(*value) : VerifyPage::tr("the end of the stream");
}

QString item_text(const verify::Difference &difference)
{
    const auto line = [](int workers, const std::optional<std::string> &value) {
        return (workers_text(workers) + ':').leftJustified(12) + value_text(value);
    };
    return line(difference.expected_workers, difference.expected) + '\n' +
           line(difference.found_workers, difference.found);
}

QString headline_of(const verify::Report &report)
{
    if (report.difference)
        return difference_sentence(*report.difference);
    return report.verdict == verify::Report::Verdict::same
               ? VerifyPage::tr("Every queue carried the same items.")
               : VerifyPage::tr("A run failed.");
}

QString details_of(const verify::Report &report)
{
    QStringList lines{qt(report.difference ? report.difference->hint : report.message)}, trials;
    if (report.difference && !report.difference->field.empty())
        lines.prepend(
            VerifyPage::tr("The first field that differs is %1.").arg(qt(report.difference->field)));
    lines += qt_list(report.notes);
    for (const verify::Trial &trial : report.trials)
        trials << QString("%1: %2, %3")
                      .arg(workers_text(trial.workers), qt(trial.status), format_duration(trial.seconds));
    return (lines << trials.join(" · ")).join('\n');
}

} // namespace

VerifyPage::VerifyPage()
    : headline_(title_label({}, 14)),
      item_(plain_label({})),
      details_(paragraph({})),
      start_(push_button(tr("Start or cancel verifying"),
                         [this] { is_running() ? cancel() : emit start_requested(); })),
      reveal_(push_button(tr("Show the queue"), [this] { emit found(*difference_); }))
{
    setAccessibleName(tr("Verify"));
    setFocusProxy(start_);
    headline_->setAccessibleName(tr("Verdict"));
    item_->setAccessibleName(tr("Differing item"));
    item_->setFont(Theme::current().code_font);
    details_->setAccessibleName(tr("About the verdict"));

    auto *text = new QWidget;
    vbox(text, {headline_, item_, details_, {}});
    for (QLabel *label : {item_, details_})
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    hbox(this, {{scrolled(text, true), 1}, vbox(nullptr, {start_, reveal_, {}})}, {12, 10, 12, 0});

    connect(&job_, &CommandJob::ended, this, &VerifyPage::take_report);
    say(tr("Does the output depend on the number of workers?"),
        tr("Verify (Shift+F7) runs the graph with several, and finds the first queue and item that differ."));
}

void VerifyPage::start(const QString &graph_file, const QStringList &flags)
{
    difference_.reset();
    job_.start(QFileInfo(graph_file).absolutePath(), QStringList{"verify", graph_file} + flags);
    if (is_running())
        say(tr("Verifying %1…").arg(QFileInfo(graph_file).fileName()),
            tr("It runs once for each number of workers."));
}

void VerifyPage::cancel()
{
    if (!is_running())
        return;
    job_.cancel();
    say(tr("Verifying was cancelled."), tr("Press Shift+F7 to start again."));
    emit ended(headline_->text());
}

void VerifyPage::take_report(const std::string &json, const QString &last_words)
{
    const auto report = verify::parse_report(json);
    difference_ = report ? report->difference : std::nullopt;
    say(report ? headline_of(*report) : tr("The graph could not be verified."),
        report ? details_of(*report) : last_words);
    emit ended(headline_->text());
    if (difference_)
        emit found(*difference_);
}

void VerifyPage::say(const QString &headline, const QString &details)
{
    headline_->setText(headline);
    details_->setText(details);
    item_->setText(difference_ ? item_text(*difference_) : QString());
    item_->setVisible(difference_.has_value());
    reveal_->setVisible(difference_.has_value());
    start_->setText(is_running() ? tr("Cancel") : tr("Verify"));
}

QString difference_sentence(const verify::Difference &difference)
{
    return VerifyPage::tr("Item %1 of %2 → %3 differs from run to run.")
        .arg(QLocale().toString(qulonglong{difference.item}), qt(difference.from), qt(difference.to));
}

QString difference_tag(const verify::Difference &difference)
{
    const QString item = VerifyPage::tr("Item %L1").arg(difference.item);
    const QString expected = value_text(difference.expected), found = value_text(difference.found);
    return std::max(expected.size(), found.size()) > longest_tagged_value
               ? VerifyPage::tr("%1 differs").arg(item)
               : QString("%1: %2 ≠ %3").arg(item, expected, found);
}

} // namespace danbi::studio
