// Keeps a clangd behind the code tab that is in front, with generated headers that follow the graph.
#pragma once

#include <QObject>
#include <QTemporaryDir>

#include <optional>

class QTimer;

namespace danbi::studio {

class CodePage;

class InsightKeeper : public QObject {
public:
    explicit InsightKeeper(CodePage &page);

    // Call it when the page, its graph or its path may have changed.
    void refresh_soon();

    // Whether this is one of the headers that were generated for clangd.
    bool holds(const QString &file) const;

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void refresh();

    CodePage &page_;
    QTimer *timer_;
    std::optional<QTemporaryDir> generated_;
    std::string given_; // This is all that the running clangd was started with.
};

} // namespace danbi::studio
