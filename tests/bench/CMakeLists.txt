# The benchmark's driver, where it builds nothing. `tools/dev lint bench` runs the programs.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name fetch report)
  add_test(NAME bench_${name}_test
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(bench_${name}_test PROPERTIES LABELS compile)
endforeach()
