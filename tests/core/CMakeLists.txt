wirespan_add_test(core_test
  SOURCES wire_cases_test.cpp reading_test.cpp editing_test.cpp threads_test.cpp sharing_test.cpp
          assertions_test.cpp conveniences_test.cpp members_test.cpp
  LIBRARIES test_schemas)
# It replaces operator new, so it stands alone.
wirespan_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES test_schemas)
wirespan_add_test(map_keys_test COUNT_STEPS SOURCES map_keys_test.cpp
  LIBRARIES test_schemas test_heap)

wirespan_add_mistakes(mistakes LABELS compile)
