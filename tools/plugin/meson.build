plugin_libraries = []
foreach name : ['absl_flat_hash_map', 'absl_flat_hash_set', 'absl_node_hash_map', 'absl_strings']
  plugin_libraries += dependency(name, native: true, include_type: 'system')
endforeach

wirespan_plugin = executable('protoc-gen-wirespan',
  'descriptors.cpp', 'header.cpp', 'literals.cpp', 'macros.cpp', 'main.cpp', 'mutable_types.cpp', 'names.cpp',
  'options.cpp', 'reader.cpp', 'redaction.cpp', 'services.cpp', 'spelling.cpp', 'tables.cpp',
  'type_graph.cpp', 'types.cpp',
  include_directories: wirespan_include,
  implicit_include_directories: false,
  dependencies: plugin_libraries,
  override_options: ['cpp_std=c++20'],
  native: true,
  install: wirespan_install_plugin)
