set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
wirespan_generate(worker_service PROTOS ${examples}/worker_service.proto IMPORT_DIRS ${examples}
  OPTIONS grpc SHIPPED tensorflow/core/protobuf/worker.proto)
wirespan_add_test(adapters_test
  SOURCES absl_test.cpp grpc_test.cpp
  LIBRARIES test_oracle_tensorflow wirespan::absl worker_service)

set(include_dirs $<REMOVE_DUPLICATES:$<TARGET_PROPERTY:wirespan::grpc,INTERFACE_INCLUDE_DIRECTORIES>>)
add_test(NAME grpc_refuses_a_bare_message COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only "-I$<JOIN:${include_dirs},;-I>"
          ${CMAKE_CURRENT_SOURCE_DIR}/bare_message.cpp)
set_tests_properties(grpc_refuses_a_bare_message PROPERTIES LABELS compile
  PASS_REGULAR_EXPRESSION "wirespan: a bare message borrows")

# The Abseil that comes with the newest protoc differs from Debian's in its string_view and its
# Cords, whose layout also changes under a sanitizer that the library was not built with.
cmake_path(SET newest NORMALIZE "${WIRESPAN_NEWEST_PROTOC}/../..")
if(WIRESPAN_NEWEST_PROTOC AND EXISTS ${newest}/lib/libabsl_cord.so
   AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  file(GLOB libraries ${newest}/lib/libabsl_*.so ${newest}/lib/libstdc++.so.6)
  list(FILTER libraries EXCLUDE REGEX "libabsl_(flags|log|random)[^/]*$")
  wirespan_add_test(newest_absl_test SOURCES absl_test.cpp LIBRARIES ${libraries})
  # Only Abseil is taken from that include folder.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/newest)
  file(CREATE_LINK ${newest}/include/absl ${CMAKE_CURRENT_BINARY_DIR}/newest/absl SYMBOLIC)
  target_include_directories(newest_absl_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/newest)
  set_target_properties(newest_absl_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
