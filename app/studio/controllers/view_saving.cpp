#include "app/studio/controllers/view_saving.h"

#include "app/studio/files/file_commands.h"
#include "app/studio/viewers/view_tile.h"
#include "app/studio/workspace/prompts.h"

#include <QFileInfo>
#include <QPointer>

namespace danbi::studio {

void save_view(ViewTile &tile, bool as_picture, const QString &graph_path, FileCommands &files)
{
    const QPointer<ViewTile> guard(&tile);
    const QString suggestion = (graph_path.isEmpty() ? "." : QFileInfo(graph_path).path()) + '/' +
                               tile.spec().short_title().replace('.', '_').replace('/', '_');
    tile.view().set_held(true);
    const QString path = as_picture ? files.choose_new_file(View::tr("Save the view's picture"), suggestion,
                                                            {View::tr("PNG (*.png)"), View::tr("SVG (*.svg)"),
                                                             View::tr("PDF (*.pdf)")})
                                    : files.choose_new_file(View::tr("Save the view's data"), suggestion,
                                                            {View::tr("CSV (*.csv)")});
    if (!guard)
        return;
    const QString failure = path.isEmpty() ? QString()
                            : as_picture   ? tile.save_picture(path)
                                           : tile.save_data(path);
    tile.view().set_held(false);
    if (!failure.isEmpty())
        show_failure(&tile, failure);
    else if (!path.isEmpty())
        emit files.reported(View::tr("Saved %1.").arg(path));
}

} // namespace danbi::studio
