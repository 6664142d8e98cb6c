find_package(nlohmann_json REQUIRED)

danbi_add_test(advice_tests SOURCES commands_test.cpp queueing_test.cpp simulation_test.cpp
    LIBRARIES danbi_advice danbi_contest danbi_test_support nlohmann_json::nlohmann_json)
add_dependencies(advice_tests danbi)
