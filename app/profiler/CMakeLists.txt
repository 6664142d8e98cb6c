find_package(fmt REQUIRED)

add_library(danbi_profiler STATIC
    advice/advice_page.cpp
    advice/speedup_curve.cpp
    advice/trial_form.cpp
    background.cpp
    colours.cpp
    command_job.cpp
    model/call_store.cpp
    model/profile.cpp
    model/run_wording.cpp
    model/sample_history.cpp
    model/trace_file.cpp
    pages/breakdown_page.cpp
    pages/chart_page.cpp
    pages/fill_page.cpp
    pages/firings_page.cpp
    pages/profile_page.cpp
    pages/runs_page.cpp
    pages/schedulers_page.cpp
    pages/timeline_page.cpp
    pages/verify_page.cpp
    timeline/lane_painter.cpp
    timeline/time_axis.cpp
    timeline/timeline.cpp
    timeline/timeline_input.cpp)
set_target_properties(danbi_profiler PROPERTIES AUTOMOC ON)
target_link_libraries(danbi_profiler PUBLIC danbi_advice danbi_contest danbi_panels danbi_history danbi_verify PRIVATE fmt::fmt)
