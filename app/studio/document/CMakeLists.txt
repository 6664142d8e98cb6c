danbi_add_library(danbi_document danbi_launch Qt6::Gui)
