find_package(absl CONFIG REQUIRED)

add_executable(protoc-gen-wirespan
  header.cpp literals.cpp main.cpp names.cpp options.cpp reader.cpp spelling.cpp tables.cpp types.cpp)
target_link_libraries(protoc-gen-wirespan PRIVATE
  wirespan::wirespan absl::flat_hash_map absl::flat_hash_set absl::node_hash_map absl::strings)
