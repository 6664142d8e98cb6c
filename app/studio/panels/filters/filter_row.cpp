#include "app/studio/panels/filters/filter_row.h"

#include "app/studio/panels/widgets/labels.h"

#include <QCheckBox>
#include <QLabel>

namespace danbi::studio {
namespace {

QString filter_caption(const FilterSettings &settings, const FilterResponse &response)
{
    QStringList parts;
    if (response.taps() > 0)
        parts << (response.taps() == 1 ? FilterRow::tr("1 tap")
                                       : FilterRow::tr("%L1 taps").arg(response.taps()));
    else if (response.fault().empty())
        parts << FilterRow::tr("order %1").arg(response.order());
    if (settings.is_in_hertz())
        parts << (settings.is_rate_assumed ? FilterRow::tr("if at %1") : FilterRow::tr("at %1"))
                     .arg(QString::number(settings.rate() / 1000, 'g', 7) + " kHz");
    else
        parts << (settings.rate() == 1 ? FilterRow::tr("in cycles per item")
                                       : FilterRow::tr("at a rate of %1").arg(settings.rate()));
    return parts.join(", ");
}

} // namespace

FilterRow::FilterRow()
    : plot_(new ResponsePlot), caption_(elided_label({})), logarithmic_(new QCheckBox(tr("Log")))
{
    caption_->setForegroundRole(QPalette::PlaceholderText);
    caption_->setAccessibleName(tr("About the response"));
    logarithmic_->setAccessibleName(tr("Logarithmic frequencies"));
    vbox(this, {plot_, hbox(nullptr, {{caption_, 1}, logarithmic_})}, {}, 2);
    connect(logarithmic_, &QCheckBox::clicked, plot_, &ResponsePlot::choose_scale);
}

void FilterRow::present(const FilterSettings &settings)
{
    plot_->show_filter(settings);
    caption_->setText(filter_caption(settings, plot_->response()));
    caption_->setToolTip(
        settings.is_rate_assumed
            ? plain_tooltip(tr("The stream's sample rate is not known yet. Connect the input, or "
                               "run the graph once so that its file's header is read."))
            : QString());
    logarithmic_->setChecked(plot_->is_logarithmic());
    logarithmic_->setVisible(plot_->can_be_logarithmic());
}

} // namespace danbi::studio
