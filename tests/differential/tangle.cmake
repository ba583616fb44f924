# What the differential tests share with the safety tests and the fuzzers:
#
#   tangle_schemas  <tangle2.wirespan.hpp>
#   tangle_checks   that, libprotobuf's classes for it, and the comparisons between the two
include_guard(GLOBAL)

set(here ${CMAKE_CURRENT_LIST_DIR})
set(protos ${here}/tangle2.proto ${here}/tangle3.proto)
wirespan_generate(tangle_schemas PROTOS ${protos} IMPORT_DIRS ${here})
wirespan_add_oracle(tangle_oracle PROTOS ${protos} IMPORT_DIRS ${here})

add_library(tangle_checks STATIC EXCLUDE_FROM_ALL
  ${here}/listing.cpp ${here}/oracle.cpp ${here}/random_wire.cpp ${here}/tangle_subjects.cpp)
# The classes are found by name, so nothing else would link them.
target_link_libraries(tangle_checks
  PUBLIC test_support tangle_schemas "$<LINK_LIBRARY:WHOLE_ARCHIVE,tangle_oracle>")

# With clang's sanitizers the same objects serve libFuzzer, so that they are compiled only once.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  set_source_files_properties(${here}/tangle_subjects.cpp PROPERTIES
    COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
