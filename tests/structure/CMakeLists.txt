find_package(Python3 REQUIRED COMPONENTS Interpreter)

# CMake makes one source file for each header of this set, and `tools/dev lint headers` compiles them.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(headers INTERFACE)
target_sources(headers INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${headers})
target_link_libraries(headers INTERFACE wirespan::absl wirespan::grpc wirespan::json
                      wirespan::text_parser protobuf::libprotobuf)
set_target_properties(headers PROPERTIES VERIFY_INTERFACE_HEADER_SETS ON)

# `tools/dev demo` needs no CMake. This target only brings the demo under clang-tidy.
file(GLOB demo_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/demo/*.cpp)
add_library(demo OBJECT EXCLUDE_FROM_ALL ${demo_sources})
target_compile_definitions(demo PRIVATE WIRESPAN_DEMO_PARSERS)
target_link_libraries(demo PRIVATE wirespan::json wirespan::text_parser)

# Without position-independent code, constant tables of pointers stay out of the writable sections.
add_library(bare_core OBJECT bare_core.cpp)
add_library(planted_globals OBJECT planted_globals.cpp)
foreach(target bare_core planted_globals)
  target_link_libraries(${target} PRIVATE case_headers)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-pie -fno-sanitize=all)
endforeach()
add_test(NAME structure COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/structure_test.py)

set(environment NM=${CMAKE_NM} BARE_CORE=$<TARGET_OBJECTS:bare_core>
    PLANTED_GLOBALS=$<TARGET_OBJECTS:planted_globals>)
set_tests_properties(structure PROPERTIES LABELS compile ENVIRONMENT "${environment}")
