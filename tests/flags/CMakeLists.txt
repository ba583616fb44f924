# A program's flags and macros change no result.
if(MSVC)
  return()
endif()

wirespan_add_test(fast_math_test SOURCES fast_math_test.cpp LIBRARIES wirespan::json wirespan::text_parser)
target_compile_options(fast_math_test PRIVATE -O1 -ffast-math -funsigned-char)
# Linking with it makes the processor drop subnormal numbers.
target_link_options(fast_math_test PRIVATE -ffast-math)

add_executable(macros_test macros_test.cpp)
target_link_libraries(macros_test PRIVATE wirespan::absl wirespan::grpc wirespan::json
                      wirespan::text_parser wirespan::zlib wirespan::zstd)
add_test(NAME macros_test COMMAND macros_test)

# One source is compiled in two ways, and linked in both orders.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  foreach(way checked plain)
    add_library(mixed_${way} OBJECT mixed.cpp)
    target_compile_definitions(mixed_${way} PRIVATE WAY=${way})
    target_link_libraries(mixed_${way} PUBLIC wirespan::json)
  endforeach()
  target_compile_options(mixed_checked PRIVATE -fsanitize=address)
  target_compile_options(mixed_plain PRIVATE -O1)
  foreach(order checked-plain plain-checked)
    string(REGEX REPLACE "(.*)-(.*)" "$<TARGET_OBJECTS:mixed_\\1>;$<TARGET_OBJECTS:mixed_\\2>" objects ${order})
    add_executable(mixed_${order} ${objects})
    target_link_libraries(mixed_${order} PRIVATE wirespan::json -fsanitize=address)
    add_test(NAME mixed_${order} COMMAND mixed_${order})
  endforeach()
endif()
