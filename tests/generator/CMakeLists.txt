find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(shapes schemas/shapes.proto schemas/with-dashes/re-export.proto
           schemas/with-dashes/no-package.proto)
wirespan_generate(hostile_schemas IMPORT_DIRS schemas OPTIONS mutable
  PROTOS ${shapes} schemas/legacy.proto schemas/names.proto)
wirespan_add_oracle(hostile_oracle PROTOS ${shapes} IMPORT_DIRS schemas)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
_wirespan_find_plugin(plugin dependency)
add_custom_command(OUTPUT edition_2026.wirespan.hpp edition_2026.binpb
  COMMAND Python3::Interpreter -B ${here}/text_set.py ${WIRESPAN_PROTOC} ${plugin}
          ${here}/schemas/edition_2026.txtpb
  DEPENDS text_set.py schemas/edition_2026.txtpb ${dependency} VERBATIM)
add_custom_target(edition_2026 DEPENDS edition_2026.wirespan.hpp)
wirespan_add_test(generator_test SOURCES hostile_test.cpp libprotobuf_test.cpp loaded_test.cpp
  LIBRARIES hostile_schemas hostile_oracle wirespan::json)
add_dependencies(generator_test edition_2026)
target_include_directories(generator_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
wirespan_add_descriptor_set(generator_test hostile.binpb IMPORT_DIRS ${here}/schemas
  PROTOS ${here}/schemas/legacy.proto ${here}/schemas/shapes.proto)

if(WIRESPAN_NEWEST_PROTOC)
  # A schema tests a deprecated feature on purpose, and protoc has no switch for its warning.
  set(protoc ${CMAKE_CURRENT_BINARY_DIR}/protoc)
  file(CONFIGURE OUTPUT ${protoc} @ONLY CONTENT [[#!/bin/sh
said=$('@WIRESPAN_NEWEST_PROTOC@' "$@" 2>&1)
status=$?
printf %s "$said" | grep -v 'legacy_closed_enum has been deprecated' >&2
exit $status
]])
  file(CHMOD ${protoc} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  wirespan_generate(edition_schemas IMPORT_DIRS schemas PROTOC ${protoc}
    PROTOS schemas/edition_2023.proto schemas/edition_2024.proto)
  target_sources(generator_test PRIVATE editions_test.cpp)
  target_link_libraries(generator_test PRIVATE edition_schemas)
  wirespan_add_descriptor_set(generator_test editions.binpb IMPORT_DIRS ${here}/schemas
    PROTOC ${protoc}
    PROTOS ${here}/schemas/edition_2023.proto ${here}/schemas/edition_2024.proto)
else()
  add_test(NAME generator_editions
           COMMAND ${CMAKE_COMMAND} -E echo "skipped: WIRESPAN_NEWEST_PROTOC is not set")
  set_tests_properties(generator_editions PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()

# One class of a script's cases. Those that only run the plugin are worth running under sanitizers.
function(add_script_test script class labels)
  string(TOLOWER generator_${class} name)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env
    PLUGIN=${plugin} PROTOC=${WIRESPAN_PROTOC} NEWEST_PROTOC=${WIRESPAN_NEWEST_PROTOC}
    CMAKE=${CMAKE_COMMAND} COMPILER=${CMAKE_CXX_COMPILER} "COMPILER_FLAGS=${CMAKE_CXX_FLAGS}"
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${class})
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}" SKIP_REGULAR_EXPRESSION "all cases were skipped" TIMEOUT 600)
endfunction()

add_script_test(plugin_test.py Refusals "")
add_script_test(plugin_test.py Hashes "")
add_script_test(options_test.py Edition2026 "")
add_script_test(options_test.py Options compile)
add_script_test(plugin_test.py Includes compile)
add_script_test(plugin_test.py Text compile)
add_script_test(plugin_test.py Size compile)
add_script_test(redaction_test.py Redaction "")
add_script_test(macros_test.py Macros compile)
add_script_test(large_test.py Reach "")
add_script_test(large_test.py CompilesWhatItUses compile)
add_script_test(large_test.py Large compile)
set_tests_properties(generator_large PROPERTIES TIMEOUT 3600)  # for the full sizes
add_script_test(build_test.py Paths compile)
add_script_test(build_test.py Parent compile)
add_script_test(shipped_test.py Fresh "")
add_script_test(shipped_test.py Corpus compile)
