# Nothing here runs the library.
if(sanitized)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# `tools/dev lint headers` compiles one source file for each header.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
foreach(kind written shipped mutable)
  add_library(${kind}_headers OBJECT EXCLUDE_FROM_ALL)
  target_link_libraries(${kind}_headers PRIVATE wirespan::absl wirespan::grpc wirespan::json
                        wirespan::text_parser wirespan::zlib wirespan::zstd protobuf::libprotobuf)
  set_target_properties(${kind}_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
foreach(header IN LISTS headers)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  if(header MATCHES "\\.wirespan\\.hpp$")
    target_sources(shipped_headers PRIVATE ${source})
  elseif(header MATCHES "\\.wirespan\\.mutable\\.hpp$")
    target_sources(mutable_headers PRIVATE ${source})
  elseif(NOT header MATCHES /internal/ OR "$ENV{WIRESPAN_ALL}")
    target_sources(written_headers PRIVATE ${source})
  endif()
endforeach()
# Each of them begins by including it, and parsing it is most of their cost.
target_precompile_headers(shipped_headers PRIVATE <wirespan/schema.hpp>)
target_precompile_headers(mutable_headers PRIVATE <wirespan/mutable.hpp>)
add_custom_target(headers_alone)
add_dependencies(headers_alone written_headers shipped_headers)
if("$ENV{WIRESPAN_ALL}")
  add_dependencies(headers_alone mutable_headers)
endif()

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
