// The panel that edits whatever is selected, or the graph as a whole when nothing is.
#pragma once

#include "app/studio/document/change.h"
#include "app/studio/panels/inspector/value_in_run.h"

#include <QPointer>
#include <QWidget>

class QScrollArea;
class QTimer;

namespace danbi::studio {

class DeviceList;
class Document;
class Form;
class LiveRun;
class Sheet;

class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(QWidget *parent = nullptr);

    void set_document(Document *document); // may be null
    // `scope` is as for Canvas::set_live_run.
    void set_live_run(const LiveRun *run, const std::string &scope);

    void set_run_lookup(RunLookup lookup) { in_run_ = std::move(lookup); }
    void refresh_soon(); // after the lookup's answers have changed

    // Opens the row of an element's key, once that element is on the page, and gives it the keyboard.
    void reveal(ElementId element, const std::string &key);
    void focus_first_field();

    // Takes a name that is still being typed.
    void commit();

    QSize sizeHint() const override { return {288, 600}; }

signals:
    void open_requested(danbi::graphs::ElementId kernel);
    void value_finished(); // No more keystrokes are to come for it.
    void controls_wanted();

private:
    void refresh();
    void refresh_live();
    void describe(Sheet &sheet) const;
    ElementId selected() const;

    QPointer<Document> document_;
    QPointer<const LiveRun> run_;
    std::string scope_;
    RunLookup in_run_ = [](const std::string &) { return ValueInRun(); };
    DeviceList *devices_;
    Form *form_;
    Form *live_;
    QScrollArea *scroll_;
    QTimer *refresh_timer_;
    QTimer *live_timer_;
    ElementId shown_ = 0;
    ElementId revealed_ = 0;
    std::string revealed_key_;
};

} // namespace danbi::studio
