include(../differential/tangle.cmake)

add_library(fuzz_targets STATIC binary_targets.cpp format_targets.cpp input_targets.cpp
            pool_targets.cpp)
# The command reads hex and base64 with a header of its own.
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(fuzz_targets PUBLIC tangle_checks wirespan::json wirespan::text_parser
                      wirespan::zlib wirespan::zstd)
wirespan_add_test(fuzz_test SOURCES fuzz_test.cpp LIBRARIES fuzz_targets)
wirespan_add_test(typed_fuzz_test SOURCES fuzz_test.cpp LIBRARIES typed_tangle fuzz_targets)
set_target_properties(typed_fuzz_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_options(fuzz_targets PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  add_executable(typed_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
  target_link_libraries(typed_fuzzer PRIVATE typed_tangle fuzz_targets)
  target_link_options(typed_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
