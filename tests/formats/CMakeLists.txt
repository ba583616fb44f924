wirespan_generate(formats_schemas PROTOS kinds.proto)
wirespan_add_test(formats_test SOURCES text_test.cpp json_test.cpp corpus_test.cpp
  LIBRARIES formats_schemas test_schemas test_oracle wirespan::json wirespan::text_parser)

set(corpus_schemas $ENV{WIRESPAN_CORPUS}/schemas.binpb)
if(DEFINED ENV{WIRESPAN_CORPUS} AND EXISTS ${corpus_schemas})
  set(otlp opentelemetry/proto)
  wirespan_generate(formats_corpus_schemas DESCRIPTOR_SET ${corpus_schemas}
    PROTOS google/protobuf/descriptor.proto mvt/vector_tile.proto onnx/onnx.proto
           pprof/profile.proto ${otlp}/common/v1/common.proto ${otlp}/resource/v1/resource.proto
           ${otlp}/trace/v1/trace.proto ${otlp}/collector/trace/v1/trace_service.proto)
  target_link_libraries(formats_test PRIVATE formats_corpus_schemas)
  set_source_files_properties(corpus_test.cpp PROPERTIES COMPILE_DEFINITIONS WITH_CORPUS_SCHEMAS)
endif()
