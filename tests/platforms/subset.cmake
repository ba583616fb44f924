# The tests named in <WIRESPAN_TEST_SUBSET>.txt, for a target or a standard library that the
# system's compiled libraries do not fit.

include(${CMAKE_CURRENT_LIST_DIR}/own_catch.cmake)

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
