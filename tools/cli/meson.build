# The command knows the shipped types from their descriptors, so it compiles none of their codecs.
shipped_set = custom_target(output: 'shipped_set.inc', depfile: 'shipped_set.d',
  command: [find_program('python3', native: true), files('../meson/embed_schemas.py'),
            cli_protoc, meson.project_source_root() / 'tools/schemas', '@OUTPUT@', '@DEPFILE@'])

wirespan_cli = executable('wirespan', shipped_set,
  'arguments.cpp', 'commands.cpp', 'comparison.cpp', 'draft.cpp', 'files.cpp', 'input.cpp',
  'main.cpp', 'output.cpp', 'packing.cpp', 'protoc.cpp', 'schemas.cpp', 'selection.cpp',
  'sizes.cpp', 'source.cpp', 'translator.cpp', 'unknown.cpp',
  dependencies: [wirespan_dep, cli_libraries],
  override_options: ['cpp_std=c++20'],
  install: not meson.is_subproject())
