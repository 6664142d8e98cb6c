// The pages that show a Profile, each of which answers one question.
#pragma once

class QAction;
class QWidget;

namespace danbi::studio {

class Profile;

QWidget *make_timeline_page(Profile &profile, QAction *save_trace); // What ran where, and when?
QWidget *make_breakdown_page(Profile &profile);                     // Where did the workers' time go?
QWidget *make_firings_page(Profile &profile);                       // How long does a firing take?
QWidget *make_fill_page(Profile &profile);                          // When was each queue full?

} // namespace danbi::studio
