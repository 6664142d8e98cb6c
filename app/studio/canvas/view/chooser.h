// A text field over a list that narrows as one types. It floats on the canvas, and deletes itself once
// something is chosen, on Escape, or when the focus or the document moves on.
#pragma once

#include <QFrame>

#include <functional>

class QLineEdit;
class QTreeWidget;

namespace danbi::studio {

class CanvasView;

struct Choice {
    QString text;
    QString detail;
    std::function<void()> take; // none for a line that only explains
};

class Chooser : public QFrame {
public:
    using Source = std::function<std::vector<Choice>(const QString &typed)>;

    Chooser(CanvasView &view, QPoint at, const QString &prompt, Source source, const QString &typed = {});

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void refill();
    bool handle_key(int key);
    void take(int row);
    void dismiss();

    CanvasView &view_;
    QPoint at_;
    Source source_;
    std::vector<Choice> choices_;
    QLineEdit *field_;
    QTreeWidget *list_;
};

} // namespace danbi::studio
