# gRPC's four kinds of call, with gRPC's own generated code as the peer.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
_wirespan_require_components(grpc)
wirespan_generate(tally_schemas PROTOS tally.proto OPTIONS mutable grpc)

add_custom_command(OUTPUT tally.pb.cc tally.pb.h tally.grpc.pb.cc tally.grpc.pb.h
  COMMAND protobuf::protoc -I${here} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${here}/tally.proto
  DEPENDS tally.proto VERBATIM)
add_library(tally_stock STATIC tally.pb.cc tally.grpc.pb.cc)
set_target_properties(tally_stock PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(tally_stock PRIVATE -w)
target_include_directories(tally_stock SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tally_stock PUBLIC gRPC::grpc++ protobuf::libprotobuf)

# The stock reflection service is linked, to show that it gives way.
wirespan_add_test(services_test UNITY
  SOURCES calls_test.cpp client_orders_test.cpp interceptors_test.cpp manual_test.cpp
          reflection_test.cpp server_orders_test.cpp reacting.cpp stock.cpp waiting.cpp
  LIBRARIES tally_schemas tally_stock gRPC::grpc++_reflection ${CMAKE_DL_LIBS})
target_link_options(services_test PRIVATE LINKER:--no-as-needed)
wirespan_add_descriptor_set(services_test tally.binpb IMPORT_DIRS ${here} PROTOS ${here}/tally.proto)
set_property(TEST services_test APPEND PROPERTY ENVIRONMENT GRPCURL=${WIRESPAN_GRPCURL})

if(WIRESPAN_TEST_SUBSET STREQUAL threads)
  # A reactor passes from thread to thread under gRPC's locks, which TSan cannot see.
  set_tests_properties(services_test PROPERTIES DISABLED ON)
  add_test(NAME services_threads COMMAND services_test "64 synchronous streams run at once")
  set_tests_properties(services_threads PROPERTIES
    ENVIRONMENT TSAN_OPTIONS=suppressions=${here}/tsan.supp)
elseif(NOT WIRESPAN_TEST_SUBSET AND NOT sanitized)
  wirespan_add_mistakes(services_mistakes LABELS compile)
  target_link_libraries(services_mistakes_mended PRIVATE wirespan::grpc)
endif()
