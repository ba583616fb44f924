# A parent project may have Abseil in its tree.
if(NOT TARGET absl::strings)
  find_package(absl CONFIG REQUIRED)
endif()

add_executable(protoc-gen-wirespan
  descriptors.cpp header.cpp literals.cpp macros.cpp main.cpp mutable_types.cpp names.cpp options.cpp
  reader.cpp redaction.cpp services.cpp spelling.cpp tables.cpp type_graph.cpp types.cpp)
# As one file it compiles four times as fast.
set_target_properties(protoc-gen-wirespan PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(protoc-gen-wirespan PRIVATE
  wirespan::wirespan absl::flat_hash_map absl::flat_hash_set absl::node_hash_map absl::strings)
