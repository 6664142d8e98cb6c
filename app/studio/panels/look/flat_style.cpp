// Draws the few parts in which the editor differs from Qt's Fusion style.
#include "app/studio/panels/look/flat_style.h"

#include "app/studio/panels/look/icons.h"

#include <QApplication>
#include <QPainter>
#include <QStyleOption>

namespace danbi::studio {
namespace {

constexpr int control_height = 28;
constexpr int corner = 5;

bool has(const QStyleOption *option, QStyle::StateFlag flag)
{
    return option->state.testFlag(flag);
}

bool is_hovered(const QStyleOption *option)
{
    return has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled);
}

QColor color(const QStyleOption *option, QPalette::ColorRole role)
{
    return option->palette.color(role);
}

QColor border(const QStyleOption *option)
{
    return color(option, has(option, QStyle::State_HasFocus) ? QPalette::Link : QPalette::Mid);
}

void draw_box(QPainter *painter, const QRect &rect, const QColor &fill, const QColor &line,
              qreal radius = corner)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(line);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void draw_icon(QPainter *painter, const QIcon &picture, const QRect &area, int side)
{
    picture.paint(painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, area));
}

void draw_bottom_line(QPainter *painter, const QRect &rect, const QColor &line, int thickness = 1)
{
    painter->fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness, line);
}

void draw_button(const QStyleOption *option, QPainter *painter)
{
    const bool lit = is_hovered(option) || has(option, QStyle::State_Sunken) || has(option, QStyle::State_On);
    const QColor fill = color(option, lit ? QPalette::Midlight : QPalette::Button);
    const auto *push = qstyleoption_cast<const QStyleOptionButton *>(option);
    const bool is_default = push && push->features.testFlag(QStyleOptionButton::DefaultButton);
    const bool outlined = is_default || has(option, QStyle::State_HasFocus);
    draw_box(painter, option->rect, fill, outlined ? color(option, QPalette::Link) : fill);
}

void draw_check_box(const QStyleOption *option, QPainter *painter)
{
    if (!has(option, QStyle::State_On)) {
        draw_box(painter, option->rect, color(option, QPalette::Base),
                 color(option, QPalette::PlaceholderText), 3);
        return;
    }
    const QColor accent = color(option, QPalette::Link);
    draw_box(painter, option->rect, accent, accent, 3);
    draw_icon(painter, icon("check", [option] { return color(option, QPalette::Base); }), option->rect, 12);
}

void draw_tab(const QStyleOptionTab *tab, QPainter *painter)
{
    const QColor accent = color(tab, QPalette::Link);
    if (tab->documentMode) {
        painter->fillRect(tab->rect, color(tab, QPalette::Base));
        painter->fillRect(tab->rect.left(), tab->rect.top(), tab->rect.width(), 2, accent);
    } else {
        draw_bottom_line(painter, tab->rect.adjusted(10, 0, -10, 0), accent, 2);
    }
}

// Icon and text are centred together, with a gap between them.
void draw_tool_label(const QStyleOptionToolButton *button, QPainter *painter)
{
    const int side = button->iconSize.width();
    const int gap = button->rect.height() < control_height ? 2 : 6;
    const int width = side + gap + button->fontMetrics.horizontalAdvance(button->text);
    const QRect area = button->rect.adjusted((button->rect.width() - width) / 2, 0, 0, 0);
    button->icon.paint(painter, area.left(), area.top() + (area.height() - side) / 2, side, side,
                       Qt::AlignCenter, has(button, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
    painter->setPen(color(button, QPalette::ButtonText));
    painter->drawText(area.adjusted(side + gap, 0, 0, 0), Qt::AlignVCenter, button->text);
}

// The track is filled up to the handle, which is solid while it has the keyboard.
void draw_slider(const QStyleOption *option, const QRect &handle, QPainter *painter)
{
    const QColor accent = color(option, has(option, QStyle::State_Enabled) ? QPalette::Link : QPalette::Mid);
    const QPointF centre = QRectF(handle).center();
    QRect track(option->rect.left() + 2, static_cast<int>(centre.y()) - 2, option->rect.width() - 4, 4);
    draw_box(painter, track, color(option, QPalette::Mid), color(option, QPalette::Mid), 2);
    track.setRight(handle.center().x());
    draw_box(painter, track, accent, accent, 2);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const bool has_focus = has(option, QStyle::State_HasFocus);
    painter->setPen(QPen(accent, 2));
    painter->setBrush(has_focus ? accent : color(option, QPalette::Base));
    const double radius = has_focus || is_hovered(option) ? 6.5 : 5.5;
    painter->drawEllipse(QPointF(centre.x(), QRectF(track).center().y()), radius, radius);
    painter->restore();
}

void draw_separator(const QStyleOption *option, QPainter *painter)
{
    const QRect &r = option->rect;
    const QRect line = r.width() < r.height() ? QRect(r.center().x(), r.top(), 1, r.height())
                                              : QRect(r.left(), r.center().y(), r.width(), 1);
    painter->fillRect(line, color(option, is_hovered(option) ? QPalette::Link : QPalette::Mid));
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    switch (element) {
    case PE_PanelLineEdit:
        if (frame && frame->lineWidth > 0)
            draw_box(painter, option->rect, color(option, QPalette::Base), border(option));
        return;
    case PE_Frame:
        return draw_box(painter, option->rect, Qt::transparent, border(option), 2);
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        return draw_button(option, painter);
    case PE_IndicatorCheckBox:
        return draw_check_box(option, painter);
    case PE_IndicatorTabClose:
        if (is_hovered(option))
            draw_button(option, painter);
        return draw_icon(painter, icon("close"), option->rect, 14);
    case PE_IndicatorDockWidgetResizeHandle:
        return draw_separator(option, painter);
    case PE_PanelMenu:
        return draw_box(painter, option->rect, color(option, QPalette::Base), color(option, QPalette::Mid),
                        0);
    case PE_PanelScrollAreaCorner:
        return painter->fillRect(option->rect, color(option, QPalette::Window));
    case PE_FrameMenu:
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_IndicatorTabTearLeft:
    case PE_IndicatorTabTearRight:
    case PE_FrameStatusBarItem:
    case PE_IndicatorToolBarSeparator:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option);
    const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
    const auto *tool = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
    const bool is_in_front =
        tab && has(tab, State_Selected) && !(widget && widget->property(shows_no_page).toBool());
    if (element == CE_ToolButtonLabel && tool && tool->toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
        draw_tool_label(tool, painter);
    } else if (element == CE_HeaderLabel && header) {
        drawItemText(painter, header->rect, header->textAlignment.toInt(), header->palette, true,
                     header->text, QPalette::PlaceholderText);
    } else if (element == CE_TabBarTabShape && tab) {
        if (is_in_front)
            draw_tab(tab, painter);
    } else if (element == CE_TabBarTabLabel && tab && !is_in_front && !is_hovered(tab)) {
        QStyleOptionTab muted = *tab;
        muted.palette.setColor(QPalette::WindowText, color(tab, QPalette::PlaceholderText));
        QProxyStyle::drawControl(element, &muted, painter, widget);
    } else if (element == CE_MenuBarItem && item) {
        if (has(item, State_Selected))
            draw_button(item, painter);
        const int mnemonic = item->state & State_Selected ? Qt::TextShowMnemonic : Qt::TextHideMnemonic;
        drawItemText(painter, item->rect, Qt::AlignCenter | mnemonic, item->palette, true, item->text,
                     QPalette::WindowText);
    } else if (element == CE_ToolBar || element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, color(option, QPalette::Window));
        draw_bottom_line(painter, option->rect, color(option, QPalette::Mid));
    } else if (element == CE_Splitter) {
        draw_separator(option, painter);
    } else if (element != CE_MenuBarEmptyArea) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option,
                                   QPainter *painter, const QWidget *widget) const
{
    if (control == CC_ComboBox) {
        draw_box(painter, option->rect, color(option, QPalette::Base), border(option));
        draw_icon(painter, icon("down"), subControlRect(control, option, SC_ComboBoxArrow, widget), 14);
    } else if (control == CC_Slider) {
        draw_slider(option, subControlRect(control, option, SC_SliderHandle, widget), painter);
    } else if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, color(option, QPalette::Window));
        QColor handle = color(option, QPalette::PlaceholderText);
        handle.setAlphaF(is_hovered(option) ? 0.8F : 0.35F);
        const QRect slider = subControlRect(control, option, SC_ScrollBarSlider, widget);
        draw_box(painter, slider.adjusted(1, 1, -1, -1), handle, Qt::transparent, 3);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                                  const QWidget *widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    const auto *tool = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    switch (type) {
    case CT_LineEdit:
    case CT_ComboBox:
    case CT_HeaderSection:
        return size.expandedTo({0, control_height});
    case CT_PushButton:
        return (size + QSize(12, 0)).expandedTo({0, control_height});
    case CT_ToolButton:
        return tool && tool->toolButtonStyle != Qt::ToolButtonIconOnly
                   ? (size + QSize(8, 0)).expandedTo({0, control_height + 2})
                   : size;
    case CT_TabBarTab:
        return size.expandedTo({0, control_height + 5});
    case CT_MenuBarItem:
        return size + QSize(6, 4);
    case CT_MenuItem:
        return size + QSize(12, 4);
    case CT_ItemViewItem:
        return size.expandedTo({0, control_height - 2});
    default:
        return size;
    }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    const bool padded = element == SE_LineEditContents && frame && frame->lineWidth > 0;
    return padded ? rect.adjusted(5, 0, -5, 0) : rect;
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                                const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_ComboBox && part == SC_ComboBoxEditField ? rect.adjusted(3, 0, 0, 0) : rect;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_TabBarTabShiftVertical:
        return 0;
    case PM_TabBarTabHSpace:
        return 20;
    case PM_ScrollBarExtent:
        return 10;
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth:
        return 1;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin:
    case PM_MenuBarHMargin:
        return 6;
    case PM_MenuVMargin:
    case PM_MenuBarVMargin:
        return 3;
    case PM_ToolBarExtensionExtent:
        return 24;
    case PM_ToolBarIconSize:
    case PM_ListViewIconSize:
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_SliderLength:
    case PM_SliderThickness:
        return 16;
    case PM_MessageBoxIconSize:
        return 32;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *result) const
{
    switch (hint) {
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling: // scrolling the inspector must not edit the graph
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_ItemView_ActivateItemOnSingleClick:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption *option, const QWidget *widget) const
{
    switch (which) {
    case SP_LineEditClearButton:
        return icon("close");
    case SP_ToolBarHorizontalExtensionButton: // Qt's own is black in any theme
        return icon("more", [] { return QApplication::palette().color(QPalette::WindowText); });
    case SP_MessageBoxWarning:
    case SP_MessageBoxQuestion:
        return icon("warning");
    case SP_MessageBoxCritical:
        return icon("error");
    default:
        return QProxyStyle::standardIcon(which, option, widget);
    }
}

} // namespace danbi::studio
