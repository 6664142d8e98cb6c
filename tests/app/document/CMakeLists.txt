find_package(rapidcheck REQUIRED)

danbi_add_test(document_tests
    SOURCES arranging_test.cpp document_test.cpp undo_property_test.cpp wiring_test.cpp
    LIBRARIES danbi_document danbi_test_support rapidcheck)
