# The optional targets wirespan::absl, ::grpc, ::json, ::text_parser, ::zlib and ::zstd. Each is
# wirespan::wirespan plus the libraries that its header needs, which are looked for only when it is
# asked for.

# Sets `target` to what provides `library`, a <package>::<name>, or to nothing. A target that the
# project already has comes first: a second copy would clash with it.
function(_wirespan_find_library target library)
  string(REGEX REPLACE "::.*" "" package ${library})
  # In a project's own tree, gRPC's targets have no namespace.
  if(NOT TARGET ${library} AND library STREQUAL "gRPC::grpc++" AND TARGET grpc++)
    set(library grpc++)
  endif()
  if(NOT TARGET ${library} AND package STREQUAL "ZLIB")
    find_package(ZLIB QUIET)  # CMake's own module: few installations have a package file.
  elseif(NOT TARGET ${library})
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT TARGET ${library} AND package STREQUAL "zstd")
    set(library zstd::libzstd_static)  # An installation may have either kind alone.
  endif()
  if(NOT TARGET ${library})
    set(library "")
  endif()
  set(${target} "${library}" PARENT_SCOPE)
endfunction()

# Defines wirespan::<component>. If that cannot be done, `problem` says why; otherwise it is empty.
function(_wirespan_define_component component problem)
  set(${problem} "" PARENT_SCOPE)
  if(TARGET wirespan::${component})
    return()
  elseif(component STREQUAL "absl")
    set(libraries absl::cord absl::hash absl::status absl::statusor absl::strings absl::time)
  elseif(component STREQUAL "grpc")
    set(libraries gRPC::grpc++)
  elseif(component STREQUAL "json")
    set(libraries absl::strings absl::time simdjson::simdjson)
  elseif(component STREQUAL "text_parser")
    set(libraries absl::strings)
  elseif(component STREQUAL "zlib")
    set(libraries ZLIB::ZLIB)
  elseif(component STREQUAL "zstd")
    set(libraries zstd::libzstd_shared)
  else()
    set(${problem}
        "wirespan has no component '${component}'; it has absl, grpc, json, text_parser, zlib and zstd"
        PARENT_SCOPE)
    return()
  endif()

  set(targets "")
  foreach(library IN LISTS libraries)
    _wirespan_find_library(target ${library})
    if(NOT target)
      string(REGEX REPLACE "::.*" "" package ${library})
      set(${problem} "wirespan::${component} needs the CMake package ${package}, which was not found"
          PARENT_SCOPE)
      return()
    endif()
    list(APPEND targets ${target})
  endforeach()
  add_library(wirespan::${component} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(wirespan::${component} INTERFACE wirespan::wirespan ${targets})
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
