# Installation and CPack. No installed file names the prefix, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(cmake_dir ${CMAKE_INSTALL_DATADIR}/cmake/wirespan)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)
set(schema_dir ${CMAKE_INSTALL_DATADIR}/wirespan/schemas)

install(DIRECTORY include/wirespan TYPE INCLUDE)
install(DIRECTORY tools/schemas/ DESTINATION ${schema_dir} FILES_MATCHING PATTERN *.proto)
install(FILES tools/gdb/wirespan_printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/gdb/python)
install(TARGETS wirespan EXPORT wirespan-targets)
install(EXPORT wirespan-targets NAMESPACE wirespan:: DESTINATION ${cmake_dir})
if(WIRESPAN_BUILD_PLUGIN)
  # An export of its own, so that a distribution can package the plugin apart from the headers.
  set_target_properties(protoc-gen-wirespan PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS protoc-gen-wirespan EXPORT wirespan-plugin)
  install(EXPORT wirespan-plugin NAMESPACE wirespan:: DESTINATION ${cmake_dir})
endif()
if(WIRESPAN_BUILD_CLI)
  set_target_properties(wirespan-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS wirespan-cli)
endif()

configure_package_config_file(tools/cmake/wirespan-config.cmake.in wirespan-config.cmake
  INSTALL_DESTINATION ${cmake_dir} PATH_VARS schema_dir)
write_basic_package_version_file(wirespan-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES
  ${PROJECT_BINARY_DIR}/wirespan-config.cmake ${PROJECT_BINARY_DIR}/wirespan-config-version.cmake
  tools/cmake/components.cmake tools/cmake/escape-depfile.cmake tools/cmake/generate.cmake
  DESTINATION ${cmake_dir})

file(RELATIVE_PATH pkgconfig_to_include
     ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/cmake/wirespan.pc.in wirespan.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wirespan.pc DESTINATION ${pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
