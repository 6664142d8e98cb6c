// Open, save, close and export, with the dialogs that they need and no others.
#pragma once

#include <QObject>

namespace danbi::studio {

class GraphPage;
class Page;
class Workspace;

// Whatever returns false has already told the user why, or was cancelled by them.
class FileCommands : public QObject {
    Q_OBJECT

public:
    explicit FileCommands(Workspace &workspace);

    void open();
    bool save(Page &page);
    bool save_as(Page &page);
    bool save_all();
    bool close(Page &page);
    bool may_close(const QList<Page *> &pages);

    // Saves `graph`, asking for a name if it has none, and every other page that has one. Then checks the
    // graph against what is on disk.
    bool save_for(GraphPage &graph);

    void export_project(GraphPage &graph);
    void export_picture(GraphPage &graph);

    // Asks for a file to write. Empty if the user cancels.
    QString choose_new_file(const QString &title, const QString &suggestion, const QStringList &filters);

signals:
    void about_to_save(); // for fields that hold text which is not in the document yet
    void saved();         // a file, which may be a pack's manifest
    void reported(const QString &message);
    void refused(const QString &message); // because of the graph's problems

private:
    bool succeeded(const QString &failure);
    bool relocate(GraphPage &graph, const QString &path);
    QString usual_folder() const;

    Workspace &workspace_;
};

} // namespace danbi::studio
