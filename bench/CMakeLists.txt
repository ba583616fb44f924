# The benchmark programs. bench/run generates each side's code into <build>/generated/<set> and
# then configures this project; a suite whose set is not there is left out.
cmake_minimum_required(VERSION 3.25)
project(wirespan_bench C CXX)

option(BENCH_CONDA "The peers are conda-forge's, and include upb" OFF)

# Every side gets the same flags.
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# gRPC sets this later, which would change every command on the second run and rebuild all.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(benchmark REQUIRED)
if(BENCH_CONDA)
  find_package(protobuf CONFIG REQUIRED)
else()
  find_package(Protobuf REQUIRED)
endif()

# protozero alone is taken from the system, whose other headers must not meet conda-forge's.
find_path(PROTOZERO_DIR pbf_reader.hpp PATHS /usr/include /usr/local/include
          PATH_SUFFIXES protozero REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROTOZERO_DIR} ${PROJECT_BINARY_DIR}/include/protozero SYMBOLIC)

set(generated ${PROJECT_BINARY_DIR}/generated)

# <set>_peers: the peers' generated code, which no change to wirespan rebuilds.
function(add_peers set)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       ${generated}/${set}/*.pb.cc ${generated}/${set}/*.upb_minitable.c)
  add_library(${set}_peers STATIC ${sources})
  target_include_directories(${set}_peers SYSTEM PUBLIC ${generated}/${set})
  target_link_libraries(${set}_peers PUBLIC protobuf::libprotobuf
                        $<$<BOOL:${BENCH_CONDA}>:protobuf::libupb>)
  list(LENGTH sources count)
  if(count GREATER 10)
    # Parsing these is most of the cost of a small file.
    foreach(name generated_message_reflection generated_message_tctable_impl map_field
                 reflection_ops wire_format)
      target_precompile_headers(${set}_peers PRIVATE
                                "$<$<COMPILE_LANGUAGE:CXX>:<google/protobuf/${name}.h$<ANGLE-R>>")
    endforeach()
  endif()
endfunction()

add_library(harness STATIC harness/main.cpp harness/suite.cpp harness/digests.cpp)
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/../include)
target_include_directories(harness SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/include)
target_compile_options(harness PUBLIC -Wall -Wextra -Wconversion -Wshadow -pedantic)
target_compile_definitions(harness PUBLIC $<$<BOOL:${BENCH_CONDA}>:BENCH_UPB>)
target_link_libraries(harness PUBLIC benchmark::benchmark protobuf::libprotobuf)

# Each library's side is a source of its own, and upb's is left out where there is no upb.
function(add_objects name set)
  set(sources ${ARGN})
  if(NOT BENCH_CONDA)
    list(FILTER sources EXCLUDE REGEX "/upb\\.cpp$")
  endif()
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} SYSTEM PRIVATE ${generated}/${set})
  target_link_libraries(${name} PRIVATE harness $<TARGET_NAME_IF_EXISTS:${set}_peers>)
endfunction()

function(link_program name set)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} harness $<TARGET_NAME_IF_EXISTS:${set}_peers>)
endfunction()

function(add_program name set)
  add_objects(${name}_rows ${set} ${ARGN})
  link_program(${name} ${set} ${name}_rows)
endfunction()

# <name> links the objects `rows` with all of wirespan's parts (harness/part.hpp), and <name>-<part>
# with one. The arguments that follow are pairs of a part and its source, which need not exist.
function(add_parted_program name set rows)
  cmake_parse_arguments(PARSE_ARGV 3 source "" "read;peek;struct;mutable" "")
  set(parts)
  foreach(part read peek struct mutable)
    if(EXISTS "${source_${part}}")
      add_objects(${name}_${part} ${set} ${source_${part}})
      link_program(${name}-${part} ${set} ${rows} ${name}_${part})
      list(APPEND parts ${name}_${part})
    endif()
  endforeach()
  link_program(${name} ${set} ${rows} ${parts})
endfunction()

# One program for each message type of the set, so that a run builds only what it measures.
function(add_file_programs set)
  set(rows ${generated}/${set}/rows)
  add_library(${set}_rows OBJECT corpus/cases.cpp ${rows}/protobuf.cpp ${rows}/protozero.cpp
              $<$<BOOL:${BENCH_CONDA}>:${rows}/upb.cpp>)
  target_link_libraries(${set}_rows PRIVATE harness ${set}_peers)
  file(GLOB sources CONFIGURE_DEPENDS ${rows}/read/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM LAST_ONLY type)
    add_parted_program(${set}-${type} ${set} ${set}_rows read ${source}
                       peek ${rows}/peek/${type}.cpp struct ${rows}/struct/${type}.cpp
                       mutable ${rows}/mutable/${type}.cpp)
  endforeach()
endfunction()

set(here ${PROJECT_SOURCE_DIR})

if(EXISTS ${generated}/five)
  add_peers(five)
  add_objects(five_rows five five/cases.cpp five/protobuf.cpp five/protozero.cpp five/upb.cpp)
  add_parted_program(five five five_rows read ${here}/five/read.cpp
                     struct ${here}/five/wirespan.cpp mutable ${here}/five/mutable.cpp)
endif()

if(EXISTS ${generated}/nanopb)
  # bench/run fetches nanopb's own C files only to run this. Linters use the system's headers.
  file(GLOB_RECURSE nanopb_sources CONFIGURE_DEPENDS
       ${PROJECT_BINARY_DIR}/nanopb/*.c ${generated}/nanopb/*.c)
  add_library(nanopb STATIC ${nanopb_sources})
  target_include_directories(nanopb SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/nanopb ${generated}/nanopb)
  target_compile_definitions(nanopb PUBLIC PB_BUFFER_ONLY)
  target_compile_options(nanopb PRIVATE -Os)
  add_objects(firmware_sides five five/wirespan.cpp firmware/nanopb.cpp)
  target_compile_options(firmware_sides PRIVATE -Os)
  target_link_libraries(firmware_sides PRIVATE nanopb)
  link_program(firmware five firmware_sides five_rows nanopb)
endif()

if(EXISTS ${generated}/packed)
  add_peers(packed)
  add_program(packed packed packed/cases.cpp packed/protobuf.cpp packed/upb.cpp packed/wirespan.cpp)
endif()

foreach(set corpus google own)
  if(EXISTS ${generated}/${set})
    add_peers(${set})
    add_file_programs(${set})
  endif()
endforeach()

if(EXISTS ${generated}/corpus)
  add_objects(tasks_rows corpus tasks/cases.cpp tasks/protobuf.cpp tasks/protobuf_examples.cpp
              tasks/protozero.cpp tasks/upb.cpp)
  add_parted_program(tasks corpus tasks_rows read ${here}/tasks/read.cpp
                     peek ${here}/tasks/peek.cpp struct ${here}/tasks/wirespan.cpp)

  add_executable(memory memory/main.cpp)
  target_link_libraries(memory PRIVATE harness)
  add_executable(editing memory/editing.cpp)
  target_link_libraries(editing PRIVATE harness corpus_peers)

  find_package(absl REQUIRED)
  find_package(simdjson REQUIRED)
  add_program(formats corpus formats/cases.cpp formats/protobuf.cpp formats/wirespan.cpp)
  target_link_libraries(formats PRIVATE absl::strings absl::time simdjson::simdjson)

  add_program(run-time none run_time/cases.cpp run_time/protobuf.cpp run_time/upb.cpp
              run_time/wirespan.cpp)
  target_link_libraries(run-time PRIVATE absl::strings absl::time simdjson::simdjson
                        $<$<BOOL:${BENCH_CONDA}>:protobuf::libupb>)

  find_package(ZLIB REQUIRED)
  add_program(compressed none compressed/cases.cpp)
  target_link_libraries(compressed PRIVATE ZLIB::ZLIB)

  find_package(gRPC CONFIG REQUIRED)
  add_peers(calls)
  target_link_libraries(calls_peers PUBLIC corpus_peers gRPC::grpc++)
  add_program(calls calls calls/cases.cpp calls/protobuf.cpp calls/wirespan.cpp)
  # conda-forge's gRPC needs a newer C++ library than the system's clang links.
  target_link_libraries(calls PRIVATE $<$<BOOL:${BENCH_CONDA}>:${CMAKE_PREFIX_PATH}/lib/libstdc++.so.6>)

  # bench/run compiles these itself, to time the compiler; the target is for editors and linters.
  add_library(yardstick OBJECT EXCLUDE_FROM_ALL build_cost/protobuf.cpp build_cost/wirespan.cpp)
  target_link_libraries(yardstick PRIVATE harness corpus_peers)
endif()

if(EXISTS ${generated}/network)
  # Like the yardstick, this is only for editors and linters.
  add_objects(network network build_cost/network_protobuf.cpp build_cost/network_wirespan.cpp)
  set_target_properties(network PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(EXISTS ${generated}/shapes)
  add_program(shapes shapes shapes/cases.cpp shapes/wirespan.cpp)
endif()
