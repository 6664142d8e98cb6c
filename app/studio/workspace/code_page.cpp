// Connects a code editor to its file and its graph.
#include "app/studio/workspace/code_page.h"

#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/insight_keeper.h"
#include "graphs/file/pack.h"
#include "graphs/model/language.h"

#include <QFileInfo>
#include <QLayout>

namespace danbi::studio {
namespace {

// What follows `k->` in this kernel's functions.
QStringList fields_of(const graphs::Kernel &kernel, const graphs::Interface &interface,
                      const graphs::Graph &graph)
{
    const bool is_block = interface.form == graphs::Form::block;
    QStringList fields{"state"};
    if (is_block)
        fields << "first";
    const auto add_port = [&](const graphs::Port &port, std::initializer_list<const char *> rates) {
        fields << qt(port.name);
        for (const char *rate : rates)
            if (is_block)
                fields << qt("rates." + port.name + '.' + rate);
    };
    for (const graphs::Port &port : kernel.inputs)
        add_port(port, {"pop", "peek"});
    for (const graphs::Port &port : kernel.outputs)
        add_port(port, {"push"});
    for (const graphs::Param &parameter : kernel.params) {
        fields << qt("params." + parameter.name);
        const auto is_array_it_names = [&](const graphs::Param &shared) {
            return parameter.value.string() == '$' + shared.name && shared.value.is_array();
        };
        if (parameter.value.is_array() || parameter.type.ends_with("[]") ||
            std::ranges::any_of(graph.params, is_array_it_names))
            fields << qt("params." + parameter.name + "_count");
    }
    for (const graphs::BufferUse &use : kernel.buffers)
        fields << qt(use.field) << qt(use.field + "_count");
    return fields;
}

// The keys of this kernel's dictionaries in Python.
QStringList python_fields_of(const graphs::Kernel &kernel, const graphs::Interface &interface)
{
    QStringList fields;
    if (interface.form == graphs::Form::block)
        fields << "first";
    for (const graphs::Port &port : kernel.inputs)
        fields << qt("inputs." + port.name) << qt("rates." + port.name);
    for (const graphs::Port &port : kernel.outputs)
        fields << qt("outputs." + port.name) << qt("rates." + port.name);
    for (const graphs::Param &parameter : kernel.params)
        fields << qt("params." + parameter.name);
    for (const graphs::BufferUse &use : kernel.buffers)
        fields << qt("buffers." + use.field);
    return fields;
}

CodeEditor::Language editor_language(const QString &path)
{
    using enum CodeEditor::Language;
    const std::filesystem::path file = std_path(path);
    const graphs::Language language = graphs::language_of(file);
    if (file.filename() == graphs::manifest_name)
        return toml;
    return language == graphs::Language::python ? python : language == graphs::Language::cpp ? cpp : c;
}

} // namespace

CodePage::CodePage(const QString &path)
    : pane_(new TextPane(editor_language(path))), insight_keeper_(new InsightKeeper(*this))
{
    layout()->addWidget(pane_);
    setFocusProxy(pane_);
    CodeEditor &editor = pane_->editor();
    editor.set_field_source([this] { return kernel_fields(); });
    connect(&editor, &CodeEditor::textChanged, this, &Page::edited);
    connect(&editor, &CodeEditor::textChanged, this, &Page::state_changed, Qt::QueuedConnection);
    // Save As and recovery give the page another path.
    connect(this, &Page::state_changed, this, [this] {
        if (!this->path().isEmpty())
            pane_->editor().set_language(editor_language(this->path()));
    });
    connect(this, &Page::saved, insight_keeper_, &InsightKeeper::refresh_soon);
}

GraphPage *CodePage::graph() const
{
    return qobject_cast<GraphPage *>(graph_);
}

void CodePage::set_graph(GraphPage *graph)
{
    if (graph == graph_)
        return;
    graph_ = graph;
    connect(graph, &Page::edited, this, &CodePage::regenerate);
    connect(graph, &Page::edited, insight_keeper_, &InsightKeeper::refresh_soon);
    insight_keeper_->refresh_soon();
}

void CodePage::show_generated(const QString &title, std::function<std::string()> generate)
{
    generated_title_ = title;
    generate_ = std::move(generate);
    pane_->editor().setReadOnly(true);
    emit state_changed();
    regenerate();
}

void CodePage::regenerate()
{
    if (generate_ && (graph_ || pane_->editor().length() == 0) && isVisible())
        pane_->editor().load(QByteArray::fromStdString(generate_()));
}

void CodePage::showEvent(QShowEvent *)
{
    regenerate();
}

bool CodePage::is_read_only() const
{
    return pane_->editor().isReadOnly();
}

QString CodePage::title() const
{
    const QString name = generate_ ? generated_title_ : Page::title();
    return is_read_only() ? tr("%1 (read only)").arg(name) : name;
}

QByteArray CodePage::contents()
{
    return pane_->editor().bytes();
}

bool CodePage::has_edits() const
{
    return !is_read_only() && pane_->editor().isModified();
}

void CodePage::mark_saved()
{
    pane_->editor().setModified(false);
}

void CodePage::read_first(const QByteArray &bytes)
{
    pane_->editor().load(bytes);
    pane_->editor().forget_history();
}

void CodePage::replace_contents(const QByteArray &bytes)
{
    pane_->editor().load(bytes);
}

QStringList CodePage::kernel_fields() const
{
    QStringList fields;
    if (const GraphPage *page = graph())
        for (const graphs::Kernel *kernel : page->kernels_in(path())) {
            const graphs::Interface &interface = *page->document().interface(kernel->id);
            fields << (editor_language(path()) == CodeEditor::Language::python
                           ? python_fields_of(*kernel, interface)
                           : fields_of(*kernel, interface, page->document().graph()));
        }
    return fields;
}

bool is_code_file(const QFileInfo &file)
{
    return !file.suffix().isEmpty() && graphs::has_known_ending(std_path(file.fileName().toLower()));
}

} // namespace danbi::studio
