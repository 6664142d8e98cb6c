add_library(danbi_filter_designs STATIC designs.c)
target_include_directories(danbi_filter_designs PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(danbi_filter_designs PRIVATE m)
