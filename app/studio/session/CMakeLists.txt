danbi_add_library(danbi_session danbi_launch Qt6::Core)
