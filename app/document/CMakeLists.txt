add_library(danbi_document STATIC
    adding.cpp
    arranging.cpp
    card.cpp
    card_contents.cpp
    copying.cpp
    diagram.cpp
    document.cpp
    editing.cpp
    graph_delta.cpp
    note_text.cpp
    palette.cpp
    wire_rules.cpp
    wiring.cpp)
set_target_properties(danbi_document PROPERTIES AUTOMOC ON)
target_link_libraries(danbi_document PUBLIC danbi_graphs Qt6::Gui PRIVATE danbi_launch)
