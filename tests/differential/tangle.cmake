# What the differential tests share with the safety tests and the fuzzers:
#
#   oracle_access   libprotobuf's messages through "oracle.hpp", and random inputs; none of wirespan
#   tangle_schemas  <tangle2.wirespan.hpp>
#   tangle_checks   those, libprotobuf's classes, and the comparisons between the two
#   typed_tangle    objects to link before tangle_checks, which put typed code in the place of the
#                   tables that an unoptimised build goes by
set(here ${CMAKE_CURRENT_LIST_DIR})
set(tangle_check_sources ${here}/loaded.cpp ${here}/reflecting.cpp ${here}/tangle_subjects.cpp)
# The classes are found by name, so nothing else would link them.
set(tangle_check_libraries
    oracle_access tangle_schemas "$<LINK_LIBRARY:WHOLE_ARCHIVE,tangle_oracle>")
include_guard(GLOBAL)

add_library(oracle_access STATIC EXCLUDE_FROM_ALL
  ${here}/listing.cpp ${here}/oracle.cpp ${here}/random_schema.cpp ${here}/random_wire.cpp)
target_link_libraries(oracle_access PUBLIC test_support protobuf::libprotobuf)

set(protos ${here}/tangle2.proto ${here}/tangle3.proto)
wirespan_generate(tangle_schemas PROTOS ${protos} IMPORT_DIRS ${here} OPTIONS mutable)
wirespan_add_oracle(tangle_oracle PROTOS ${protos} IMPORT_DIRS ${here})

add_library(tangle_checks STATIC EXCLUDE_FROM_ALL ${tangle_check_sources})
target_link_libraries(tangle_checks PUBLIC ${tangle_check_libraries})

add_library(typed_tangle OBJECT EXCLUDE_FROM_ALL ${here}/tangle_subjects.cpp)
target_compile_definitions(typed_tangle PRIVATE WIRESPAN_TYPED_CODE)
target_link_libraries(typed_tangle PRIVATE ${tangle_check_libraries})
set_target_properties(typed_tangle PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# With clang's sanitizers the same objects serve libFuzzer, so that they are compiled only once.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_options(tangle_checks PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(typed_tangle PRIVATE -fsanitize=fuzzer-no-link)
endif()
