wirespan_add_test(core_test
  SOURCES wire_cases_test.cpp reading_test.cpp editing_test.cpp threads_test.cpp sharing_test.cpp assertions_test.cpp
  LIBRARIES test_schemas)
# It replaces operator new, so it stands alone.
wirespan_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES test_schemas)

add_test(NAME mistakes_test
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
          -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)
set_tests_properties(mistakes_test PROPERTIES LABELS compile)
# Without its mistakes, the same file must compile.
add_library(mistakes_mended OBJECT mistakes.cpp)
target_link_libraries(mistakes_mended PRIVATE wirespan::wirespan)
