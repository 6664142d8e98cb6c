// Every field is filled in already. The dialog stays open until the kernel is saved, and says what is in the
// way.
#include "app/studio/files/pack_dialog.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/files/file_commands.h"
#include "app/studio/files/pack_saving.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/graph_page.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QPushButton>

namespace danbi::studio {
namespace {

constexpr int dialog_width = 460;

class PackDialog : public QDialog {
public:
    PackDialog(GraphPage &graph, const graphs::Kernel &kernel)
        : QDialog(&graph), document_(graph.document()), kernel_(kernel.id), form_(new Form)
    {
        places_ << tr("Graph's folder");
        places_ << qEnvironmentVariable("DANBI_PATH").split(':', Qt::SkipEmptyParts);
        place_ = places_[0];
        target_ = {.kernel = kernel.name, .note = kernel.note};
        has_drawn_links_ = std::ranges::any_of(document_.interface(kernel_)->links, &graphs::TicketLink::id);

        auto *buttons = dialog_buttons(*this, QDialogButtonBox::Cancel, [this] { save(); });
        QPushButton *accept_button = buttons->addButton(tr("&Save"), QDialogButtonBox::AcceptRole);
        buttons->setContentsMargins(14, 0, 14, 12);
        vbox(this, {form_, buttons});
        accept_button->setDefault(true); // only once it is in the dialog
        setWindowTitle(tr("Save into a pack"));
        setMinimumWidth(dialog_width);
        present();
        form_->focus_first_field();
    }

    const PackTarget &target() const { return target_; }

private:
    // A pack that lies directly beside the graph counts as the graph's too.
    std::filesystem::path folder_of(const std::string &pack) const
    {
        if (place_ != places_[0])
            return std_path(QDir(place_).absolutePath()) / pack;
        const auto known = document_.packs().find(pack, document_.folder());
        return known && known->folder == document_.folder() / pack ? known->folder
                                                                   : document_.folder() / "packs" / pack;
    }

    void present()
    {
        const auto into = [this](std::string &field) {
            return [this, &field](const QString &text) {
                field = text.toStdString();
                fault_.clear();
                present();
            };
        };
        form_->present([&] {
            QStringList packs;
            for (const auto &pack : document_.packs().all(document_.folder()))
                if (pack->folder == folder_of(pack->name))
                    packs << qt(pack->name);
            form_->title(tr("Save into a pack"), tr("Other graphs will find it in the palette"));
            form_->heading(tr("Library kernel"));
            form_->text({.label = tr("Pack"), .value = qt(pack_), .suggestions = packs, .set = into(pack_)});
            form_->text({.label = tr("Kernel"), .value = qt(target_.kernel), .set = into(target_.kernel)});
            form_->choice(tr("In"), places_, place_, [this](const QString &place) {
                place_ = place;
                present();
            });
            form_->long_text(tr("What it does"), qt(target_.note), into(target_.note));
            form_->check(tr("Use the library kernel in this graph"), target_.replaces_kernel, [this] {
                target_.replaces_kernel = !target_.replaces_kernel;
                present();
            });
            if (has_drawn_links_)
                form_->hint(
                    tr("Drawn ticket links stay in this graph. Say above which ones others must draw."));
            if (!fault_.empty())
                form_->hint(as_sentence(fault_), Theme::current().error);
        });
    }

    void save()
    {
        target_.folder = folder_of(pack_);
        fault_ = graphs::identifier_fault(pack_);
        if (fault_.empty())
            fault_ = save_into_pack(document_, kernel_, target_);
        fault_.empty() ? accept() : present();
    }

    Document &document_;
    ElementId kernel_;
    Form *form_;
    QStringList places_;
    QString place_;
    std::string pack_ = "mine";
    PackTarget target_;
    bool has_drawn_links_ = false;
    std::string fault_;
};

} // namespace

void save_selected_kernel_into_pack(GraphPage &graph, FileCommands &files)
{
    const Document &document = graph.document();
    const ElementId id = document.selected();
    if (const std::string obstacle = packing_obstacle(document, id); !obstacle.empty()) {
        emit files.reported(qt(obstacle));
        return;
    }
    if (!files.save_for(graph) || !packing_obstacle(document, id).empty())
        return;
    PackDialog dialog(graph, *graphs::find_id(document.graph().kernels, id));
    if (dialog.exec() != QDialog::Accepted)
        return;
    emit files.saved();
    emit files.reported(
        QDialog::tr("Saved %1 into %2.").arg(qt(dialog.target().kernel), qt_path(dialog.target().folder)));
}

} // namespace danbi::studio
