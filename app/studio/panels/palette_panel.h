// The searchable list of everything that can be put on the canvas, with the documentation of the entry at
// hand.
#pragma once

#include "app/studio/document/palette.h"

#include <QSet>
#include <QWidget>

class QLineEdit;
class QListWidget;
class QListWidgetItem;
class QPushButton;
class QTextEdit;

namespace danbi::studio {

class PalettePanel : public QWidget {
    Q_OBJECT

public:
    explicit PalettePanel(QWidget *parent = nullptr);

    void set_entries(std::vector<PaletteEntry> entries);
    void set_broken_packs(const Packs &packs);

    QSize sizeHint() const override { return {196, 600}; }

signals:
    void chosen(const std::string &key);
    void problems_wanted();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void fill();
    void add_heading(const PaletteEntry &first);
    void add_entry(const PaletteEntry &entry, bool is_found);
    void fold(const QListWidgetItem *item);
    void apply_folds();
    void choose(const QListWidgetItem *item);
    void document(const QListWidgetItem *item);

    std::vector<PaletteEntry> entries_;
    QSet<QString>
        toggled_; // A pack starts folded, so that all of them are in sight. Other groups start open.
    QLineEdit *search_;
    QListWidget *list_;
    QPushButton *broken_;
    QTextEdit *note_;
};

} // namespace danbi::studio
