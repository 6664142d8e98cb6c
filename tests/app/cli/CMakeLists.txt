danbi_add_test(cli_tests SOURCES commands_test.cpp export_test.cpp LIBRARIES danbi_test_support)
add_dependencies(cli_tests danbi)
