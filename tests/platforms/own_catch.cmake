# `test_main` for a build that the system's compiled Catch2 does not fit. Needs Catch2 2, which is
# all headers.

# Only Catch2 is taken from the build machine's include folder.
find_path(CATCH2_HEADERS catch.hpp PATHS /usr/include PATH_SUFFIXES catch2
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CATCH2_HEADERS} ${PROJECT_BINARY_DIR}/include/catch2 SYMBOLIC)

find_package(Threads REQUIRED)
add_library(test_main STATIC support/catch_main.cpp)
target_include_directories(test_main SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(test_main PUBLIC Threads::Threads)
