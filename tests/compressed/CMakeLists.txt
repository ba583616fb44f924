find_package(Python3 REQUIRED COMPONENTS Interpreter)
wirespan_add_test(compressed_test SOURCES compressed_test.cpp zstd_test.cpp
  LIBRARIES wirespan::zlib wirespan::zstd)
target_compile_definitions(compressed_test PRIVATE PYTHON="${Python3_EXECUTABLE}")
