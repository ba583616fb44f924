# gdb's pretty-printers, run by gdb on a small program.
if(sanitized OR MSVC OR CMAKE_CROSSCOMPILING)
  return()
endif()

wirespan_generate(debuggee_schema PROTOS shown.proto OPTIONS mutable)
add_executable(debuggee debuggee.cpp)
target_link_libraries(debuggee PRIVATE debuggee_schema)
target_compile_options(debuggee PRIVATE -g2 -O0)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME debugger_test COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/printers_test.py $<TARGET_FILE:debuggee>)
set_tests_properties(debugger_test PROPERTIES SKIP_RETURN_CODE 77)
