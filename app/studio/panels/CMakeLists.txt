# QScintilla is under the GPL, so nothing but the editor may link this library.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

danbi_add_widgets(danbi_panels danbi_canvas danbi_session Qt6::DBus ${QSCINTILLA_LIBRARY})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(danbi_panels icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
