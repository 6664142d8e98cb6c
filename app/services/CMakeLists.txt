# The services judge and simulate runs by the runtime's own rules.
add_library(danbi_runtime_rules STATIC $<TARGET_OBJECTS:danbi_runtime_base> $<TARGET_OBJECTS:danbi_runtime_policies>)
target_link_libraries(danbi_runtime_rules PRIVATE ${DANBI_HWLOC_LIBRARY})

# What the front ends share. Nothing here knows Qt. The layers are listed bottom to top.
set(layers filter_designs launch history debug_client verify compare advice)
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()
