find_package(ZLIB REQUIRED)
wirespan_add_test(streams_test
  SOURCES writer_test.cpp records_test.cpp
  LIBRARIES test_schemas)
