wirespan_add_test(api_test SOURCES api_test.cpp
  LIBRARIES test_schemas test_oracle wirespan::absl wirespan::grpc wirespan::json wirespan::text_parser)

wirespan_generate(api_schema PROTOS ticket.proto OPTIONS mutable grpc compiled)
wirespan_add_test(api_1_1_test SOURCES api_1_1_test.cpp
  LIBRARIES api_schema wirespan::absl wirespan::grpc wirespan::json wirespan::text_parser
            wirespan::zlib)
wirespan_add_descriptor_set(api_1_1_test ticket.binpb IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR}
  PROTOS ${CMAKE_CURRENT_SOURCE_DIR}/ticket.proto)

if(TARGET wirespan-cli)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  add_test(NAME command_1_1_test COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/command_1_1_test.py $<TARGET_FILE:wirespan-cli>)
endif()
