danbi_add_test(danbi_examples_test SOURCES *.cpp LIBRARIES danbi_test_support)
add_dependencies(danbi_examples_test danbi)
