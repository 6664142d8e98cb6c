find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(danbi_graphs STATIC
    analysis/buffers.cpp
    analysis/check.cpp
    analysis/check_cache.cpp
    analysis/cycles.cpp
    analysis/digraph.cpp
    analysis/draft.cpp
    analysis/ends.cpp
    analysis/evaluate.cpp
    analysis/expression.cpp
    analysis/functions.cpp
    analysis/graph_params.cpp
    analysis/header.cpp
    analysis/kernels.cpp
    analysis/library_kernel.cpp
    analysis/override.cpp
    analysis/own_kernel.cpp
    analysis/ports.cpp
    analysis/queues.cpp
    analysis/rates.cpp
    analysis/records.cpp
    analysis/references.cpp
    analysis/sources.cpp
    analysis/tickets.cpp
    analysis/unfolding.cpp
    analysis/values.cpp
    file/comments.cpp
    file/decode.cpp
    file/disk.cpp
    file/encoding.cpp
    file/file_stamp.cpp
    file/fragment.cpp
    file/outline.cpp
    file/pack.cpp
    file/pack_library.cpp
    file/reader.cpp
    file/restyle.cpp
    file/toml_in.cpp
    file/toml_out.cpp
    file/unread.cpp
    file/value_text.cpp
    file/writer.cpp
    layout/dot_text.cpp
    layout/filter.cpp
    layout/graphviz.cpp
    layout/layers.cpp
    layout/layout.cpp
    model/c_names.cpp
    model/edits.cpp
    model/extract.cpp
    model/graph.cpp
    model/items.cpp
    model/lookup.cpp
    model/names.cpp
    model/parts.cpp
    model/problem.cpp
    model/reference.cpp
    model/rename.cpp
    model/types.cpp
    model/value.cpp
)
target_link_libraries(danbi_graphs PRIVATE fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
