wirespan_generate(formats_schemas PROTOS kinds.proto)
wirespan_add_test(formats_test SOURCES text_test.cpp json_test.cpp options_test.cpp spelling_test.cpp
  errors_test.cpp
  LIBRARIES formats_schemas test_schemas test_oracle test_heap wirespan::json wirespan::text_parser)
