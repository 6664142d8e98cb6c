// The Help menu's pages.
#pragma once

#include <QString>

class QWidget;

namespace danbi::studio {

// What the mouse does on the canvas. The keys are in the menus, beside their commands.
void show_gestures(QWidget *parent);
void show_about(QWidget *parent);

// The header whose comments describe each call.
QString kernel_api_header();

} // namespace danbi::studio
