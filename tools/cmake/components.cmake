# The optional targets wirespan::absl, ::grpc, ::json and ::text_parser. Each is wirespan::wirespan
# plus the libraries that its header needs, which are looked for only when it is asked for.

# Defines wirespan::<component>. If that cannot be done, `problem` says why; otherwise it is empty.
function(_wirespan_define_component component problem)
  set(${problem} "" PARENT_SCOPE)
  if(TARGET wirespan::${component})
    return()
  elseif(component STREQUAL "absl")
    set(packages absl)
    set(libraries absl::cord absl::hash absl::status absl::statusor absl::strings absl::time)
  elseif(component STREQUAL "grpc")
    set(packages gRPC)
    set(libraries gRPC::grpc++)
  elseif(component STREQUAL "json")
    set(packages absl simdjson)
    set(libraries absl::strings absl::time simdjson::simdjson)
  elseif(component STREQUAL "text_parser")
    set(packages absl)
    set(libraries absl::strings)
  else()
    set(${problem} "wirespan has no component '${component}'; it has absl, grpc, json and text_parser"
        PARENT_SCOPE)
    return()
  endif()

  foreach(package IN LISTS packages)
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND)
      set(${problem} "wirespan::${component} needs the CMake package ${package}, which was not found"
          PARENT_SCOPE)
      return()
    endif()
  endforeach()
  add_library(wirespan::${component} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(wirespan::${component} INTERFACE wirespan::wirespan ${libraries})
endfunction()

# For this project's own use; others set WIRESPAN_COMPONENTS or give COMPONENTS to find_package.
function(_wirespan_require_components)
  foreach(component IN LISTS ARGN)
    _wirespan_define_component(${component} why_not)
    if(why_not)
      message(FATAL_ERROR "${why_not}")
    endif()
  endforeach()
endfunction()
