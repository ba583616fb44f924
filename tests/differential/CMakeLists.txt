include(tangle.cmake)

wirespan_add_test(differential_test
  SOURCES differential_test.cpp corpus_types.cpp tensorflow_subjects.cpp wire_case_subjects.cpp
  LIBRARIES tangle_checks test_schemas
            # The classes are found by name, so nothing else would link them.
            "$<LINK_LIBRARY:WHOLE_ARCHIVE,test_oracle,test_oracle_tensorflow>")

set(corpus_schemas $ENV{WIRESPAN_CORPUS}/schemas.binpb)
if(DEFINED ENV{WIRESPAN_CORPUS} AND EXISTS ${corpus_schemas})
  set(otlp opentelemetry/proto)
  wirespan_generate(corpus_schemas DESCRIPTOR_SET ${corpus_schemas}
    PROTOS google/protobuf/descriptor.proto mvt/vector_tile.proto onnx/onnx.proto
           pprof/profile.proto ${otlp}/common/v1/common.proto ${otlp}/resource/v1/resource.proto
           ${otlp}/metrics/v1/metrics.proto ${otlp}/collector/metrics/v1/metrics_service.proto
           ${otlp}/trace/v1/trace.proto ${otlp}/collector/trace/v1/trace_service.proto)
  target_link_libraries(differential_test PRIVATE corpus_schemas)
  target_compile_definitions(differential_test PRIVATE WITH_CORPUS_SCHEMAS)
endif()
