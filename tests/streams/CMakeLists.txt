wirespan_generate(test_telemetry PROTOS telemetry.proto IMPORT_DIRS .)
wirespan_add_test(streams_test
  SOURCES writer_test.cpp records_test.cpp recipes_test.cpp failures_test.cpp inputs_test.cpp
  LIBRARIES test_schemas test_telemetry wirespan::json)
wirespan_add_test(keeping_test SOURCES keeping_test.cpp LIBRARIES test_heap wirespan::zlib)
