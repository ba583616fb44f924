if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2.1 CONFIG REQUIRED)
endif()
_wirespan_require_components(json text_parser zlib)
_wirespan_find_protoc(protoc protoc_target protoc_imports)

# The command knows the shipped types from their descriptors, so it compiles none of their codecs.
set(schemas ${PROJECT_SOURCE_DIR}/tools/schemas)
file(GLOB_RECURSE protos CONFIGURE_DEPENDS ${schemas}/*.proto)
add_custom_command(OUTPUT shipped_set.inc BYPRODUCTS shipped.binpb
  COMMAND ${protoc} --proto_path=${schemas} --descriptor_set_out=shipped.binpb ${protos}
  COMMAND ${CMAKE_COMMAND} -DFROM=shipped.binpb -DTO=shipped_set.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${protos} ${protoc_target} embed.cmake
  COMMENT "Describing the shipped schemas"
  VERBATIM)

add_executable(wirespan-cli shipped_set.inc
  arguments.cpp commands.cpp comparison.cpp draft.cpp files.cpp input.cpp main.cpp output.cpp
  packing.cpp protoc.cpp schemas.cpp selection.cpp sizes.cpp source.cpp translator.cpp unknown.cpp)
set_target_properties(wirespan-cli PROPERTIES OUTPUT_NAME wirespan)
target_include_directories(wirespan-cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(wirespan-cli PRIVATE _FILE_OFFSET_BITS=64)
target_link_libraries(wirespan-cli PRIVATE
  CLI11::CLI11 wirespan::json wirespan::text_parser wirespan::zlib)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES -O)
  target_compile_options(wirespan-cli PRIVATE -O2)
endif()
