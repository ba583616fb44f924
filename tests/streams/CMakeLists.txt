wirespan_add_test(streams_test
  SOURCES writer_test.cpp records_test.cpp large_output_test.cpp failures_test.cpp inputs_test.cpp
  LIBRARIES test_schemas)
wirespan_add_test(keeping_test SOURCES keeping_test.cpp LIBRARIES test_heap wirespan::zlib)
