# Bottom to top. The front ends include the services, and not each other. The Python package starts the command.
set(layers services cli python studio)
if(NOT DANBI_STUDIO)
    list(REMOVE_ITEM layers studio)
endif()
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()
