wirespan_add_test(api_test SOURCES api_test.cpp
  LIBRARIES test_schemas test_oracle wirespan::absl wirespan::grpc wirespan::json wirespan::text_parser)
