// The text goes as plain text, and the folder that its paths start from goes beside it.
#include "app/studio/canvas/tools/clipboard.h"

#include "app/studio/document/copying.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace danbi::studio {
namespace {

constexpr const char *folder_mime_type = "application/x-danbi-folder";

} // namespace

void copy_to_clipboard(const Document &document)
{
    const Clipping clipping = copy_selection(document);
    auto *data = new QMimeData;
    data->setText(QString::fromStdString(clipping.text));
    data->setData(folder_mime_type, QByteArray::fromStdString(clipping.folder.string()));
    QGuiApplication::clipboard()->setMimeData(data);
}

std::string paste_from_clipboard(Document &document, std::optional<QPointF> corner)
{
    const QMimeData *data = QGuiApplication::clipboard()->mimeData();
    return paste(document,
                 data ? Clipping{data->text().toStdString(), data->data(folder_mime_type).toStdString()}
                      : Clipping(),
                 corner);
}

} // namespace danbi::studio
