find_package(fmt REQUIRED)

danbi_add_test(codegen_tests
    SOURCES graph_files_test.cpp stubs_test.cpp text_test.cpp
    LIBRARIES danbi_codegen danbi_test_support fmt::fmt)
add_dependencies(codegen_tests danbi)
