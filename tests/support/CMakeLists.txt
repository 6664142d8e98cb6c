add_library(danbi_test_support STATIC
    command.cpp
    graph_text.cpp
    temp_folder.cpp)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS
    "DANBI_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";DANBI_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
