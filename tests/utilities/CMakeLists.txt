include(../differential/tangle.cmake)
find_package(GTest CONFIG REQUIRED)

wirespan_add_test(utilities_test UNITY
  SOURCES diff_test.cpp example_test.cpp mask_test.cpp well_known_test.cpp
  LIBRARIES oracle_access tangle_schemas tangle_oracle test_schemas test_oracle GTest::gmock
            wirespan::absl wirespan::json wirespan::text_parser)

# A sanitizer's checks would be counted as steps.
if(NOT sanitized)
  wirespan_add_test(diff_cost_test SOURCES diff_cost_test.cpp COUNT_STEPS
    LIBRARIES tangle_schemas test_heap)
endif()
