# QScintilla is under the GPL, so nothing but the editor may link this library.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)

danbi_add_widgets(danbi_panels danbi_canvas danbi_session danbi_filter_designs Qt6::DBus ${QSCINTILLA_LIBRARY})
target_include_directories(danbi_panels SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(danbi_panels icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
