include(tangle.cmake)

# The tests of random inputs, for whichever subjects they are linked with.
add_library(random_trials OBJECT differential_test.cpp message_set.cpp)
target_link_libraries(random_trials PRIVATE oracle_access test_main)

wirespan_add_test(typed_differential_test SOURCES all_subjects.cpp
  LIBRARIES typed_tangle random_trials tangle_checks)
target_compile_definitions(typed_differential_test PRIVATE TANGLE_ONLY)
set_target_properties(typed_differential_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(NOT sanitized)
  # The shorter code of a build at -Os. As with typed_tangle, its object is linked first.
  wirespan_add_test(for_size_differential_test SOURCES tangle_subjects.cpp all_subjects.cpp
    LIBRARIES random_trials tangle_checks)
  target_compile_definitions(for_size_differential_test PRIVATE TANGLE_ONLY WIRESPAN_FOR_SIZE)
  set_target_properties(for_size_differential_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

if(sanitized AND NOT "$ENV{WIRESPAN_ALL}")
  # The other types are slow to compile, and run the same code of the library.
  wirespan_add_test(differential_test SOURCES all_subjects.cpp LIBRARIES random_trials tangle_checks)
  target_compile_definitions(differential_test PRIVATE TANGLE_ONLY)
  return()
endif()
wirespan_add_test(differential_test
  SOURCES all_subjects.cpp known_inputs_test.cpp tensorflow_subjects.cpp wire_case_subjects.cpp
  LIBRARIES random_trials tangle_checks test_mutable_schemas
            # The classes are found by name, so nothing else would link them.
            "$<LINK_LIBRARY:WHOLE_ARCHIVE,test_oracle,test_oracle_tensorflow>")

if(WIRESPAN_TEST_SUBSET)
  return()  # The rest does not depend on the version of libprotobuf.
endif()

wirespan_add_test(typed_wire_cases_test UNITY
  SOURCES ../core/wire_cases_test.cpp ../mutable/wire_cases_test.cpp ../support/cases.cpp
          ../support/mutable_cases.cpp
  LIBRARIES case_headers wirespan::absl wirespan::json wirespan::text_parser)
target_compile_definitions(typed_wire_cases_test PRIVATE WIRESPAN_TYPED_CODE)
set_target_properties(typed_wire_cases_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The library as users compile it, for `tools/dev optimized`. Inlining is forced only here, and
# makes each type several times as slow to compile. No other object in these programs may hold code
# of the library: the linker could choose its copy.
add_executable(optimized_wire_cases EXCLUDE_FROM_ALL
  ../core/wire_cases_test.cpp ../support/cases.cpp)
target_link_libraries(optimized_wire_cases PRIVATE case_headers)
add_executable(optimized_differential EXCLUDE_FROM_ALL all_subjects.cpp ${tangle_check_sources})
target_compile_definitions(optimized_differential PRIVATE TANGLE_ONLY)
target_link_libraries(optimized_differential PRIVATE random_trials ${tangle_check_libraries})
foreach(target optimized_wire_cases optimized_differential)
  target_link_libraries(${target} PRIVATE test_support test_main)
  target_compile_options(${target} PRIVATE -O2 -DNDEBUG -U_GLIBCXX_ASSERTIONS)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
