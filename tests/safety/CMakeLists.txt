include(../differential/tangle.cmake)

wirespan_add_test(safety_test SOURCES cost_test.cpp memory_test.cpp LIBRARIES tangle_checks)
