// A tab of one graph. It shows the diagram, or the file's text: on request, and whenever the text is no
// graph, so that a broken file can be mended here and nothing in it is lost.
#pragma once

#include "app/studio/document/change.h"
#include "app/studio/session/run_options.h"
#include "app/studio/workspace/page.h"

#include <QPointer>

#include <map>

class QStackedLayout;
class QTimer;

namespace danbi::studio {

class Canvas;
class Document;
class LiveRun;

class GraphPage : public Page {
    Q_OBJECT

public:
    GraphPage();
    ~GraphPage() override;

    Document &document() const { return *document_; }
    Canvas &canvas() const { return *canvas_; }

    bool shows_text() const;
    void show_text(bool wanted);

    // This page was opened from the card `kernel` of `parent`.
    void set_entered_from(GraphPage *parent, ElementId kernel);
    GraphPage *entered_from() const;
    // The graph that runs when this one is asked to, and this one's name within it, such as "band/inner".
    GraphPage *root();
    std::string scope() const;

    // Shows the part of `run` that is within scope(), or no overlay if it is null.
    void set_live_run(const LiveRun *run);

    // The user's own kernels whose C is in this file.
    std::vector<const graphs::Kernel *> kernels_in(const QString &source) const;

    RunOptions run_options;

    // It came from an attached run, and so from outside: nothing is saved, written or built for it.
    bool is_read_only() const override;
    QString title() const override;

    QByteArray contents() override;
    std::function<QByteArray()> snapshot() override;
    TextPane *text_pane() const override;
    void look_at_disk() override;

protected:
    bool has_edits() const override;
    void mark_saved() override;
    void read_first(const QByteArray &bytes) override;
    void replace_contents(const QByteArray &bytes) override;
    void set_path(const QString &path) override;

private:
    void take_typed_text();
    void follow_document();
    void explain_text();

    Document *document_;
    Canvas *canvas_;
    TextPane *pane_ = nullptr; // made when first shown
    Banner *text_banner_;
    Banner *format_banner_;
    QStackedLayout *views_;
    QTimer *typing_timer_;
    QPointer<GraphPage> parent_;
    ElementId card_ = 0;
    std::pair<const LiveRun *, std::string> overlay_;
    std::map<std::filesystem::path, std::optional<graphs::FileStamp>> dependencies_;
};

} // namespace danbi::studio
