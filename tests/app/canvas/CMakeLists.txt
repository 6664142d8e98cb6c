danbi_add_test(canvas_tests
    SOURCES keyboard_test.cpp live_test.cpp main.cpp mouse_test.cpp overlay_test.cpp routing_test.cpp
        shown_canvas.cpp
    LIBRARIES danbi_canvas danbi_test_support Qt6::Test)
