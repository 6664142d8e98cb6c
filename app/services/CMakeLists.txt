# What the front ends share. Nothing here knows Qt. The layers are listed bottom to top.
set(layers launch history debug_client verify compare advice)
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()
