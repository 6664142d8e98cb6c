// A tab of code: a kernel's file, or generated code that can only be read.
#pragma once

#include "app/studio/workspace/page.h"

#include <QPointer>

class QFileInfo;

namespace danbi::studio {

class GraphPage;
class InsightKeeper;

class CodePage : public Page {
    Q_OBJECT

public:
    explicit CodePage(const QString &path = {}); // It tells the language, and may be a pack's manifest.

    // The graph that F5 runs from here, and whose kernels' fields are completed. May be null.
    GraphPage *graph() const;
    void set_graph(GraphPage *graph);

    // Makes this a read-only view of what `generate` returns, which follows the graph.
    void show_generated(const QString &title, std::function<std::string()> generate);
    const QString &generated_title() const { return generated_title_; }
    bool is_read_only() const override;
    const InsightKeeper &insight_keeper() const { return *insight_keeper_; }

    QString title() const override;
    QByteArray contents() override;
    TextPane *text_pane() const override { return pane_; }

protected:
    bool has_edits() const override;
    void mark_saved() override;
    void read_first(const QByteArray &bytes) override;
    void replace_contents(const QByteArray &bytes) override;
    void showEvent(QShowEvent *event) override;

private:
    void regenerate();
    QStringList kernel_fields() const;

    TextPane *pane_;
    InsightKeeper *insight_keeper_;
    QPointer<Page> graph_;
    QString generated_title_;
    std::function<std::string()> generate_;
};

bool is_code_file(const QFileInfo &file); // by its ending

} // namespace danbi::studio
