cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(WAY STREQUAL "find_package")
  find_package(wirespan 1 REQUIRED COMPONENTS ${WIRESPAN_COMPONENTS})
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${FROM} wirespan)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(wirespan GIT_REPOSITORY file://${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(wirespan)
endif()

add_executable(device device.cpp)
target_link_libraries(device PRIVATE wirespan::wirespan)

if(OWN_SCHEMA)
  wirespan_generate(shop PROTOS schemas/shop/order.proto schemas/shop/price.proto
                    IMPORT_DIRS schemas)
  add_executable(order order.cpp)
  target_link_libraries(order PRIVATE shop)
endif()

if(WIRESPAN_COMPONENTS)
  list(TRANSFORM WIRESPAN_COMPONENTS PREPEND wirespan:: OUTPUT_VARIABLE targets)
  add_executable(components components.cpp)
  target_link_libraries(components PRIVATE ${targets})
endif()
