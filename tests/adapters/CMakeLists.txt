wirespan_add_test(adapters_test
  SOURCES absl_test.cpp grpc_test.cpp
  LIBRARIES test_oracle_tensorflow wirespan::absl wirespan::grpc)

set(include_dirs $<TARGET_PROPERTY:wirespan::grpc,INTERFACE_INCLUDE_DIRECTORIES>)
add_test(NAME grpc_refuses_a_bare_message COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only "-I$<JOIN:${include_dirs},;-I>"
          ${CMAKE_CURRENT_SOURCE_DIR}/bare_message.cpp)
set_tests_properties(grpc_refuses_a_bare_message PROPERTIES LABELS compile
  PASS_REGULAR_EXPRESSION "wirespan: a bare message borrows")
