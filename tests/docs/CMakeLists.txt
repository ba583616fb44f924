# The examples of the manual. blocks_test.py holds each code block to a compiled source.
wirespan_add_test(docs_test SOURCES libprotobuf.cpp
  LIBRARIES test_mutable_schemas test_oracle wirespan::json wirespan::text_parser wirespan::zlib)

find_package(Python3 REQUIRED)
add_test(NAME docs_blocks_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/blocks_test.py)
set_tests_properties(docs_blocks_test PROPERTIES LABELS compile)

if(WIRESPAN_INSTALL AND WIRESPAN_BUILD_PLUGIN)
  add_test(NAME docs_tutorial_test
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.py ${PROJECT_BINARY_DIR})
  set_tests_properties(docs_tutorial_test PROPERTIES LABELS compile)
endif()

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
wirespan_generate(example_order_schema PROTOS ${examples}/order.proto IMPORT_DIRS ${examples}
  OPTIONS mutable)
wirespan_generate(example_tally_schema PROTOS ${examples}/tally.proto IMPORT_DIRS ${examples}
  OPTIONS mutable grpc)
wirespan_generate(example_telemetry_schema PROTOS ${examples}/telemetry.proto IMPORT_DIRS ${examples})

# Builds docs/examples/<name>.cpp, and tests that it prints what its last comment says. The program
# gets the descriptor set of the schema that SET names as its argument.
function(add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SET LIBRARIES)
  add_executable(example_${name} ${examples}/${name}.cpp)
  target_link_libraries(example_${name} PRIVATE wirespan::wirespan ${arg_LIBRARIES})
  set(argument "")
  if(arg_SET)
    wirespan_add_descriptor_set(example_${name} ${arg_SET}.binpb
      PROTOS ${examples}/${arg_SET}.proto IMPORT_DIRS ${examples})
    set(argument ${CMAKE_CURRENT_BINARY_DIR}/${arg_SET}.binpb)
  endif()
  add_test(NAME example_${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py
            ${examples}/${name}.cpp $<TARGET_FILE:example_${name}> ${argument})
endfunction()

add_example(first)
add_example(order LIBRARIES example_order_schema)
add_example(lazy_structs LIBRARIES example_order_schema)
add_example(reading LIBRARIES example_order_schema)
add_example(own_structs)
add_example(text_and_json LIBRARIES example_order_schema wirespan::json wirespan::text_parser)
add_example(streams LIBRARIES example_order_schema wirespan::zstd)
add_example(run_time SET order)
add_example(utilities LIBRARIES example_order_schema)
add_example(model_reader)
add_example(proxy)
add_example(exporter LIBRARIES example_telemetry_schema wirespan::json)
add_example(training_data LIBRARIES wirespan::zlib Threads::Threads)
add_example(tally SET tally LIBRARIES example_tally_schema)
add_example(tensor_server LIBRARIES worker_service)
