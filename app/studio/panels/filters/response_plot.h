// Plots a filter's response, with a grip on each edge that the mouse and the keyboard can move.
#pragma once

#include "app/studio/document/number_moves.h"
#include "app/studio/panels/filters/filter_edges.h"
#include "app/studio/panels/plot/plot.h"

class QLabel;

namespace danbi::studio {

class ResponsePlot : public Plot {
public:
    ResponsePlot();

    void show_filter(const FilterSettings &settings);
    const FilterResponse &response() const { return response_; }
    const std::vector<FilterEdge> &edges() const { return edges_; }
    QPointF grip_point(std::size_t edge) const;

    bool is_logarithmic() const { return is_logarithmic_; }
    bool can_be_logarithmic() const { return settings_.kernel != "complex_fir"; }
    void choose_scale(bool is_logarithmic);

    std::function<bool(const std::string &param)> can_move;
    // Calls with one `gesture` belong to one drag.
    std::function<void(const NumberValues &values, const QString &gesture)> on_moved;

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;

private:
    void draw_response();
    Quantity frequency_axis() const;
    Interval decibel_range(const std::vector<double> &curve) const;
    double x_of(double frequency) const;
    double frequency_at(double x) const;
    QString edge_text(const FilterEdge &edge) const;
    std::optional<std::size_t> grip_at(QPointF pixel) const;
    void move_grip(QPointF pixel, bool across, bool up);
    void begin_gesture();

    FilterSettings settings_;
    FilterResponse response_;
    std::vector<FilterEdge> edges_;
    QLabel *fault_;
    bool is_logarithmic_ = false, is_scale_chosen_ = false;
    std::size_t active_ = 0;      // the edge that is dragged, and that the keyboard moves
    std::optional<QPointF> grab_; // from the pointer to the grip, during a drag
    QString gesture_name_;
};

} // namespace danbi::studio
