// A plain text field laid over the note, which deletes itself when it is done.
#include "app/studio/canvas/view/note_editor.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"
#include "graphs/model/lookup.h"

#include <QKeyEvent>
#include <QPlainTextEdit>

namespace danbi::studio {
namespace {

class NoteEditor : public QPlainTextEdit {
public:
    NoteEditor(CanvasView &view, ElementId note) : QPlainTextEdit(&view), view_(view), note_(note)
    {
        const Theme &theme = view.drawing().theme();
        setStyleSheet(QStringLiteral("QPlainTextEdit { background: %1; color: %2; border: 2px solid %3; "
                                     "border-radius: 4px; padding: 4px; }")
                          .arg(theme.note.name(), theme.text.name(), theme.accent.name()));
        setFont(theme.body_font);
        setAccessibleName(tr("Text of the note"));
        setTabChangesFocus(true);
        setPlainText(qt(graphs::find_id(view.document().graph().stickies, note)->text));
        selectAll();
        const QRect place = view.mapFromScene(view.drawing().rect_of(note)).boundingRect();
        setGeometry({place.topLeft(), place.size().expandedTo({240, 110})});
        show();
        setFocus();
    }

protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Escape)
            finish(false);
        else if (event->key() == Qt::Key_Return && event->modifiers() == Qt::ControlModifier)
            finish(true);
        else
            QPlainTextEdit::keyPressEvent(event);
        event->accept();
    }

    void focusOutEvent(QFocusEvent *event) override
    {
        QPlainTextEdit::focusOutEvent(event);
        if (event->reason() != Qt::PopupFocusReason && event->reason() != Qt::ActiveWindowFocusReason)
            finish(true);
    }

private:
    void finish(bool keeps_text)
    {
        if (std::exchange(is_finished_, true))
            return;
        if (keeps_text)
            view_.document().edit(tr("Edit note"), [this](graphs::Graph &graph) {
                if (graphs::Sticky *sticky = graphs::find_id(graph.stickies, note_))
                    sticky->text = toPlainText().toStdString();
            });
        if (hasFocus())
            view_.setFocus();
        hide();
        deleteLater();
    }

    CanvasView &view_;
    ElementId note_;
    bool is_finished_ = false;
};

} // namespace

void edit_note(CanvasView &view, ElementId note)
{
    new NoteEditor(view, note);
}

} // namespace danbi::studio
