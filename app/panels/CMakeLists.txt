# QScintilla is under the GPL, so nothing but the editor may link this library.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

add_library(danbi_panels STATIC
    code/code_colors.cpp
    code/code_editor.cpp
    code/completion.cpp
    code/find_bar.cpp
    code/text_encoding.cpp
    code/text_pane.cpp
    console.cpp
    figure_tables.cpp
    inspector/field_text.cpp
    inspector/form.cpp
    inspector/form_rows.cpp
    inspector/graph_page.cpp
    inspector/inspector.cpp
    inspector/kernel_page.cpp
    inspector/live_section.cpp
    inspector/parameter_sections.cpp
    inspector/sheet.cpp
    inspector/small_pages.cpp
    inspector/ticket_page.cpp
    inspector/typed_numbers.cpp
    look/flat_style.cpp
    look/icons.cpp
    palette_panel.cpp
    problems_panel.cpp
    start_page.cpp
    widgets/banner.cpp
    widgets/labels.cpp
    widgets/sparkline.cpp)
set_target_properties(danbi_panels PROPERTIES AUTOMOC ON)
# The time goes to Qt's own code, so optimising this further would only slow the build.
target_compile_options(danbi_panels PRIVATE -Og)
target_link_libraries(danbi_panels PUBLIC danbi_canvas danbi_session ${QSCINTILLA_LIBRARY} PRIVATE Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(danbi_panels icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
