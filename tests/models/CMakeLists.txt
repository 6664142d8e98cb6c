# Each model, and each of the faults planted in it, which the search must catch.
function(danbi_check_model name faults)
    foreach(fault RANGE ${faults})
        set(test model_${name}_catches_fault_${fault})
        if(fault EQUAL 0)
            set(test model_${name}_holds)
        endif()
        add_test(NAME ${test}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_model.sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.pml ${fault})
    endforeach()
endfunction()

danbi_check_model(commit_order 2)
danbi_check_model(ticket_turn 2)
danbi_check_model(sleep_wake 3)
