danbi_add_test(codegen_tests SOURCES *.cpp LIBRARIES danbi_codegen danbi_test_support)
add_dependencies(codegen_tests danbi)
