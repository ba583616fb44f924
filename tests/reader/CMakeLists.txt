wirespan_add_test(reader_test SOURCES reader_test.cpp LIBRARIES test_schemas)

# It has no label, so that clang runs it too: compilers differ on what narrows.
add_test(NAME reader_mistakes_test
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
          -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp -P ${PROJECT_SOURCE_DIR}/tests/core/mistakes.cmake)
# Without its mistakes, the same file must compile.
add_library(reader_mistakes_mended OBJECT mistakes.cpp)
target_link_libraries(reader_mistakes_mended PRIVATE wirespan::wirespan)
