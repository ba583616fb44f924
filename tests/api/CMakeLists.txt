wirespan_generate(api_schema PROTOS ticket.proto OPTIONS mutable compiled)
wirespan_add_test(api_test UNITY SOURCES generated_test.cpp hand_written_test.cpp
  LIBRARIES api_schema wirespan::absl wirespan::json wirespan::text_parser wirespan::zlib)
wirespan_add_descriptor_set(api_test ticket.binpb IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR}
  PROTOS ${CMAKE_CURRENT_SOURCE_DIR}/ticket.proto)

if(TARGET wirespan-cli)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  add_test(NAME api_command_test COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py $<TARGET_FILE:wirespan-cli>)
endif()
