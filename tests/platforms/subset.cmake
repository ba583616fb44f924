# The tests named in <WIRESPAN_TEST_SUBSET>.txt, for a target or a standard library that the
# system's compiled libraries do not fit. Needs Catch2 2, which is all headers.

# Only Catch2 is taken from the build machine's include folder.
find_path(CATCH2_HEADERS catch.hpp PATHS /usr/include PATH_SUFFIXES catch2
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CATCH2_HEADERS} ${PROJECT_BINARY_DIR}/include/catch2 SYMBOLIC)

find_package(Threads REQUIRED)
add_library(test_main STATIC support/catch_main.cpp)
target_include_directories(test_main SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(test_main PUBLIC Threads::Threads)

set(list ${CMAKE_CURRENT_LIST_DIR}/${WIRESPAN_TEST_SUBSET}.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(STRINGS ${list} sources)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  wirespan_add_test(${name} SOURCES ${source} LIBRARIES test_schemas)
  if(source MATCHES "^kernels/")
    # They are tested as they are used, and would otherwise be slow under emulation.
    target_compile_options(${name} PRIVATE -O2)
  endif()
endforeach()
