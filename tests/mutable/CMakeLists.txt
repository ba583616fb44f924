wirespan_add_test(mutable_test UNITY
  SOURCES aliasing_test.cpp containers_test.cpp editing_test.cpp operations_test.cpp
          own_structs_test.cpp wire_cases_test.cpp
  LIBRARIES test_mutable_schemas test_oracle wirespan::absl wirespan::json wirespan::text_parser)
# It replaces operator new, so it stands alone.
wirespan_add_test(mutable_memory_test SOURCES memory_test.cpp LIBRARIES test_mutable_schemas test_heap)
wirespan_add_mistakes(mutable_mistakes)

if(sanitized)
  target_compile_definitions(mutable_test PRIVATE SANITIZED)
endif()
