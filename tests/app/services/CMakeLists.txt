danbi_add_test(launch_tests SOURCES launch/*.cpp LIBRARIES danbi_launch danbi_test_support)
danbi_add_test(history_tests SOURCES history/*.cpp LIBRARIES danbi_history danbi_test_support)
danbi_add_test(debug_client_tests SOURCES debug_client/*.cpp ../../end_to_end/graphs.cpp
    LIBRARIES danbi_debug_client danbi_test_support)
danbi_add_test(verify_tests SOURCES verify/*.cpp LIBRARIES danbi_verify danbi_test_support)
danbi_add_test(advice_tests SOURCES advice/*.cpp LIBRARIES danbi_advice danbi_compare danbi_test_support)
foreach(service launch history debug_client verify advice)
    add_dependencies(${service}_tests danbi)
endforeach()
