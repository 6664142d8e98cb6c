add_library(danbi_test_support STATIC command.cpp graph_text.cpp temp_folder.cpp)
target_compile_options(danbi_test_support PRIVATE -Og)
target_compile_definitions(danbi_test_support PRIVATE
    DANBI_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DANBI_BINARY_DIR="${PROJECT_BINARY_DIR}")
