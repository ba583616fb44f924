# The command, as its users run it.
if(NOT TARGET wirespan-cli)
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test.py" "command_\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "WIRESPAN=$<TARGET_FILE:wirespan-cli>;PROTOC=${WIRESPAN_PROTOC}"
    SKIP_REGULAR_EXPRESSION "WIRESPAN_CORPUS is not set")
endforeach()
