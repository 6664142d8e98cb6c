danbi_add_test(plugin_tests SOURCES io_test.cpp packs_test.cpp LIBRARIES danbi_test_support)
add_dependencies(plugin_tests danbi)
