# The differential tests against conda-forge's libprotobuf, built with its own compiler.
include(${CMAKE_CURRENT_LIST_DIR}/own_catch.cmake)

find_package(protobuf CONFIG REQUIRED)
set(Protobuf_VERSION ${protobuf_VERSION})
include(support/oracles.cmake)
add_subdirectory(differential)
