#include "app/studio/panels/manual_window.h"

#include "app/services/launch/resources.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QDesktopServices>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QToolButton>

namespace danbi::studio {
namespace {

constexpr int page_role = Qt::UserRole;
constexpr int page_text_role = Qt::UserRole + 1;

QDir manual_folder()
{
    return qt_path(launch::resources().manual);
}

// Qt reads Markdown, but leaves out its anchors and gives it the spacing of a form.
class PageView : public QTextBrowser {
public:
    PageView()
    {
        setAccessibleName(tr("Page of the manual"));
        setFrameShape(QFrame::NoFrame);
        setOpenLinks(false);
        document()->setDocumentMargin(24);
        connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
            if (link.isRelative() && (link.path().isEmpty() || link.path().endsWith(".md")))
                setSource(source().resolved(link));
            else
                QDesktopServices::openUrl(source().resolved(link));
        });
        // Qt sends this signal for every page, also on going back, when it does not call doSetSource().
        connect(this, &QTextBrowser::sourceChanged, this, &PageView::style_page);
        connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &PageView::reload);
    }

    QVariant loadResource(int type, const QUrl &name) override
    {
        if (type != QTextDocument::ImageResource) {
            loading_ = name;
            return QTextBrowser::loadResource(type, name);
        }
        QImage image(loading_.resolved(name).toLocalFile());
        const int room = qRound((viewport()->width() - 70) * devicePixelRatio());
        if (image.width() > room)
            image = image.scaledToWidth(room, Qt::SmoothTransformation);
        image.setDevicePixelRatio(devicePixelRatio());
        return image;
    }

private:
    void style_page(const QUrl &url)
    {
        QTextCursor whole(document());
        whole.beginEditBlock();
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
            style(block);
        whole.endEditBlock();
        scrollToAnchor(url.fragment());
    }

    static void style(const QTextBlock &block)
    {
        static const QRegularExpression punctuation(R"([^\w\- ])");
        const Theme &theme = Theme::current();
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        for (const QTextLayout::FormatRange &part : block.textFormats()) {
            QTextCharFormat change;
            if (!part.format.anchorHref().isEmpty())
                change.setForeground(theme.accent);
            if (part.format.fontFixedPitch() || format.hasProperty(QTextFormat::BlockCodeFence))
                change.setFont(theme.code_font, QTextCharFormat::FontPropertiesSpecifiedOnly);
            if (format.headingLevel() > 0) {
                change.setAnchor(true);
                change.setAnchorNames({block.text().toLower().remove(punctuation).replace(' ', '-')});
            }
            cursor.setPosition(block.position() + part.start);
            cursor.setPosition(block.position() + part.start + part.length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(change);
        }
        if (format.hasProperty(QTextFormat::BlockCodeFence)) {
            format.setBackground(theme.window);
            format.setNonBreakableLines(false);
        } else if (!cursor.currentTable()) {
            format.setTopMargin(format.headingLevel() > 1 ? 20 : 8);
            format.setBottomMargin(8);
        }
        cursor.setBlockFormat(format);
        if (QTextTable *table = cursor.currentTable(); table && !table->format().borderCollapse()) {
            QTextTableFormat lines = table->format();
            lines.setBorderCollapse(true);
            lines.setBorder(1);
            lines.setBorderBrush(theme.border);
            lines.setCellPadding(5);
            table->setFormat(lines);
        }
    }

    QUrl loading_;
};

class ManualWindow : public QDialog {
public:
    explicit ManualWindow(QWidget *parent) : QDialog(parent)
    {
        setObjectName("manual");
        setWindowTitle(tr("Manual"));
        search_->setAccessibleName(tr("Search the manual"));
        search_->setPlaceholderText(search_->accessibleName());
        search_->setClearButtonEnabled(true);
        pages_->setAccessibleName(tr("Pages"));
        pages_->setFixedWidth(230);
        pages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        lay_flat(pages_);
        show_when_empty(pages_, tr("The manual is not installed."));
        list_pages();
        QToolButton *back = icon_button("undo", tr("Back"), [this] { view_->backward(); });
        back->setShortcut(QKeySequence::Back);
        back->setEnabled(false);
        hbox(this, {vbox(nullptr, {hbox(nullptr, {back, search_}), pages_}, {8, 8, 8, 8}, 6), {view_, 1}}, {},
             0);
        resize(QSize(1060, 800).boundedTo(screen()->availableSize() * 0.9));

        new QShortcut(QKeySequence::Find, this, this, [this] { search_->setFocus(Qt::ShortcutFocusReason); });
        connect(view_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
        connect(view_, &QTextBrowser::sourceChanged, this, &ManualWindow::mark_page);
        connect(search_, &QLineEdit::textChanged, this, &ManualWindow::filter_pages);
        connect(search_, &QLineEdit::returnPressed, this, &ManualWindow::find_next);
        connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem *item) {
            if (item) {
                view_->setSource(item->data(page_role).toUrl());
                view_->find(search_->text());
            }
        });
    }

    void open_page(const QString &page)
    {
        show();
        raise();
        activateWindow();
        view_->setSource(QUrl::fromLocalFile(manual_folder().path() + '/').resolved(QUrl(page)));
    }

private:
    // The README's table gives the order of the pages, and the library's page that of its packs.
    void list_pages()
    {
        static const QRegularExpression link(R"(\]\(([\w/-]+\.md)\))");
        const QString front = add_page("README.md", "");
        for (const auto &page : link.globalMatch(front.section("\n## Manual", 1))) {
            const QString text = add_page(page.captured(1), "");
            for (const auto &inner : link.globalMatch(text))
                if (inner.captured(1).startsWith(QFileInfo(page.captured(1)).baseName() + '/'))
                    add_page("docs/" + inner.captured(1), "    ");
        }
    }

    // Gives the page's text, or nothing if it is missing or listed already.
    QString add_page(const QString &name, const QString &indent)
    {
        QFile file(manual_folder().filePath(name));
        QString text = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
        const QString title = indent + text.section('\n', 0, 0).mid(2);
        if (text.isEmpty() || !pages_->findItems(title, Qt::MatchExactly).isEmpty())
            return {};
        auto *item = new QListWidgetItem(title, pages_);
        item->setData(page_role, QUrl::fromLocalFile(file.fileName()));
        item->setData(page_text_role, text);
        return text;
    }

    void mark_page(const QUrl &source)
    {
        const QSignalBlocker quiet(pages_);
        for (int row = 0; row < pages_->count(); ++row)
            if (pages_->item(row)->data(page_role).toUrl().path() == source.path())
                pages_->setCurrentRow(row);
    }

    void filter_pages(const QString &words)
    {
        for (int row = 0; row < pages_->count(); ++row)
            pages_->setRowHidden(
                row,
                !pages_->item(row)->data(page_text_role).toString().contains(words, Qt::CaseInsensitive));
    }

    // It goes on in the next page that has the words.
    void find_next()
    {
        if (view_->find(search_->text()))
            return;
        for (int step = 1; step <= pages_->count(); ++step)
            if (const int row = (pages_->currentRow() + step) % pages_->count(); !pages_->isRowHidden(row)) {
                pages_->setCurrentRow(row);
                break;
            }
        view_->moveCursor(QTextCursor::Start);
        view_->find(search_->text());
    }

    QLineEdit *search_ = new QLineEdit;
    QListWidget *pages_ = new QListWidget;
    PageView *view_ = new PageView;
};

} // namespace

void show_manual(QWidget *parent, const QString &page)
{
    auto *window = static_cast<ManualWindow *>(parent->window()->findChild<QDialog *>("manual"));
    (window ? window : new ManualWindow(parent->window()))->open_page(page);
}

} // namespace danbi::studio
