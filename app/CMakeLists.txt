# Bottom to top. The two front ends use the services, and not each other.
set(layers services cli studio)
if(NOT DANBI_STUDIO)
    list(REMOVE_ITEM layers studio)
endif()
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()
