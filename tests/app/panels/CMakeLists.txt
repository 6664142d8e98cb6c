# What the panels work out without a window. The panels themselves are driven in tests/app/shell.
danbi_add_test(panels_test
    SOURCES output_buffer_test.cpp text_test.cpp
    LIBRARIES danbi_panels)
