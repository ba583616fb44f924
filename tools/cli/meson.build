# The command knows the shipped types from their descriptors, so it compiles none of their codecs.
embedded_sets = []
foreach name, folder : {'shipped': 'tools/schemas', 'descriptor': 'tools/cli/schemas'}
  embedded_sets += custom_target(output: name + '_set.inc', depfile: name + '_set.d',
    command: [find_program('python3', native: true), files('../meson/embed_schemas.py'),
              cli_protoc, meson.project_source_root() / folder, '@OUTPUT@', '@DEPFILE@'])
endforeach

wirespan_cli = executable('wirespan', embedded_sets,
  'advice.cpp', 'arguments.cpp', 'cells.cpp', 'commands.cpp', 'comparison.cpp', 'csv.cpp',
  'draft.cpp', 'files.cpp', 'frames.cpp', 'input.cpp', 'main.cpp', 'output.cpp', 'packing.cpp',
  'picker.cpp', 'protoc.cpp', 'schemas.cpp', 'selection.cpp', 'sizes.cpp', 'source.cpp',
  'translator.cpp', 'unknown.cpp',
  dependencies: [wirespan_dep, cli_libraries],
  override_options: ['cpp_std=c++20'],
  install: not meson.is_subproject())
