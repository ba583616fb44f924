# A sanitizer's checks would be counted as steps, and tests/safety has these shapes under one.
if(sanitized)
  return()
endif()
include(../differential/tangle.cmake)

wirespan_add_test(growth_test SOURCES growth_test.cpp LIBRARIES tangle_schemas COUNT_STEPS)
