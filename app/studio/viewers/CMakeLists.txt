danbi_add_widgets(danbi_viewers danbi_panels)
target_include_directories(danbi_viewers SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})
