danbi_add_library(danbi_canvas danbi_advice danbi_document Qt6::Svg Qt6::Widgets)
target_compile_options(danbi_canvas PRIVATE ${widget_options})
# Every layer above reuses these.
target_precompile_headers(danbi_canvas PRIVATE <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
    <optional> <set> <span> <unordered_map> <unordered_set> <variant> <QApplication> <QBoxLayout> <QComboBox> <QDialog>
    <QDir> <QHeaderView> <QKeyEvent> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPlainTextEdit> <QPointer> <QPushButton>
    <QScrollBar> <QTimer> <QToolButton> <QTreeWidget> <QUndoStack>)
