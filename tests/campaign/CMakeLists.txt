# The long comparison with libprotobuf, which `tools/dev campaign` runs, and a slice of it.
if(sanitized)
  return()
endif()
include(../differential/tangle.cmake)
_wirespan_require_components(json text_parser)

set(WIRESPAN_RANDOM_SCHEMAS 1 CACHE STRING "How many random schemas the campaign compiles")
set(WIRESPAN_RANDOM_SEED 1 CACHE STRING "The seed of those schemas")

add_executable(write_schemas write_schemas.cpp)
target_link_libraries(write_schemas PRIVATE oracle_access)
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(protos ${built}/random_three.proto ${built}/random_two.proto ${built}/random_top.proto)
add_custom_command(OUTPUT ${protos} DEPENDS write_schemas VERBATIM
  COMMAND write_schemas ${WIRESPAN_RANDOM_SEED} ${WIRESPAN_RANDOM_SCHEMAS})
add_custom_target(random_protos DEPENDS ${protos})
wirespan_generate(random_schemas PROTOS ${protos} IMPORT_DIRS ${built} OPTIONS mutable)
wirespan_add_oracle(random_oracle PROTOS ${protos} IMPORT_DIRS ${built})
add_dependencies(random_schemas random_protos)
add_dependencies(random_oracle random_protos)

add_executable(campaign campaign.cpp formats.cpp ../differential/message_set.cpp)
target_link_libraries(campaign PRIVATE tangle_checks wirespan::json wirespan::text_parser
                      "$<LINK_LIBRARY:WHOLE_ARCHIVE,random_oracle>")

set(types "")
foreach(count RANGE 1 ${WIRESPAN_RANDOM_SCHEMAS})
  math(EXPR index "${count} - 1")
  math(EXPR left_over "${count} % 3")
  list(APPEND types M${index})
  if(left_over EQUAL 0 OR count EQUAL WIRESPAN_RANDOM_SCHEMAS)
    list(JOIN types , types)
    add_library(random_subjects_${count} OBJECT random_subjects.cpp)
    target_compile_definitions(random_subjects_${count} PRIVATE TYPES=${types})
    target_link_libraries(random_subjects_${count} PRIVATE random_schemas test_support)
    target_link_libraries(campaign PRIVATE random_subjects_${count})
    set(types "")
  endif()
endforeach()

add_test(NAME campaign_slice COMMAND campaign 300 1)
