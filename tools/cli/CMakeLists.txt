if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2.1 CONFIG REQUIRED)
endif()
_wirespan_require_components(json text_parser zlib zstd)
_wirespan_find_protoc(protoc protoc_target protoc_imports)

# The command knows the shipped types from their descriptors, so it compiles none of their codecs.
function(embed_schemas name folder)
  file(GLOB_RECURSE protos CONFIGURE_DEPENDS ${folder}/*.proto)
  add_custom_command(OUTPUT ${name}_set.inc BYPRODUCTS ${name}.binpb
    COMMAND ${protoc} --proto_path=${folder} --descriptor_set_out=${name}.binpb ${protos}
    COMMAND ${CMAKE_COMMAND} -DFROM=${name}.binpb -DTO=${name}_set.inc
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${protos} ${protoc_target} embed.cmake
    COMMENT "Describing the ${name} schemas"
    VERBATIM)
endfunction()
embed_schemas(shipped ${PROJECT_SOURCE_DIR}/tools/schemas)
embed_schemas(descriptor ${CMAKE_CURRENT_SOURCE_DIR}/schemas)

add_executable(wirespan-cli shipped_set.inc descriptor_set.inc
  advice.cpp arguments.cpp cells.cpp commands.cpp comparison.cpp csv.cpp draft.cpp files.cpp
  frames.cpp input.cpp main.cpp output.cpp packing.cpp picker.cpp protoc.cpp schemas.cpp
  selection.cpp sizes.cpp source.cpp translator.cpp unknown.cpp)
set_target_properties(wirespan-cli PROPERTIES OUTPUT_NAME wirespan)
target_include_directories(wirespan-cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(wirespan-cli PRIVATE _FILE_OFFSET_BITS=64)
target_link_libraries(wirespan-cli PRIVATE
  CLI11::CLI11 wirespan::json wirespan::text_parser wirespan::zlib wirespan::zstd)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES -O)
  target_compile_options(wirespan-cli PRIVATE -O2)
endif()
