project('wirespan', 'cpp',
  version: run_command('python3', '-c',
    'import re, sys; print(*re.findall(r"VERSION_[A-Z]+ (\d+)", open(sys.argv[1]).read()), sep=".")',
    'include/wirespan/internal/base/config.hpp', check: true).stdout().strip(),
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=3'])

# When it optimises, g++ 12 sees an overlap inside std::string's own `"text" + string`.
cpp = meson.get_compiler('cpp')
if cpp.get_id() == 'gcc' and cpp.version().startswith('12.')
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

wirespan_include = include_directories('include')
wirespan_dep = declare_dependency(include_directories: wirespan_include)
meson.override_dependency('wirespan', wirespan_dep)

# As a subproject, wirespan builds nothing and looks for nothing until it is asked to.
component_libraries = {
  'absl': ['absl_cord', 'absl_hash', 'absl_status', 'absl_statusor', 'absl_strings', 'absl_time'],
  'grpc': ['grpc++'],
  'json': ['absl_strings', 'absl_time', 'simdjson'],
  'text_parser': ['absl_strings'],
  'zlib': ['zlib'],
  'zstd': ['libzstd'],
}
foreach component : get_option('components')
  libraries = [wirespan_dep]
  foreach name : component_libraries[component]
    libraries += dependency(name)
  endforeach
  meson.override_dependency('wirespan-' + component, declare_dependency(dependencies: libraries))
endforeach

plugin = get_option('plugin').disable_auto_if(meson.is_subproject())
if dependency('absl_strings', native: true, required: plugin).found()
  add_languages('cpp', native: true)
  wirespan_install_plugin = not meson.is_subproject() and not meson.is_cross_build()
  subdir('tools/plugin')
  meson.override_find_program('protoc-gen-wirespan', wirespan_plugin)

  protoc = find_program('protoc', native: true, required: plugin)
  if protoc.found()
    # The generator runs protoc through a script, so this has it built first if a subproject has it.
    protoc_is_built = custom_target(output: 'protoc-version', command: [protoc, '--version'],
                                    capture: true)
    # The counterpart of CMake's wirespan_generate. The import root is the folder of the
    # meson.build that calls
    #   wirespan_generate.process('a/b.proto', preserve_path_from: meson.current_source_dir())
    # For the plugin's options that add a header, it calls wirespan_generate_with['mutable,grpc'].
    wirespan_schemas = meson.current_source_dir() / 'tools/schemas'
    wirespan_compiled = files('include/wirespan/compiled.cpp')
    wirespan_generate_with = {}
    foreach options : ['', 'mutable', 'grpc', 'compiled', 'mutable,grpc', 'mutable,compiled',
                       'grpc,compiled', 'mutable,grpc,compiled']
      headers = ['@BASENAME@.wirespan.hpp']
      flags = []
      foreach kind : options == '' ? [] : options.split(',')
        headers += '@BASENAME@.wirespan.' + kind + '.hpp'
        headers += kind == 'compiled' ? ['@BASENAME@.wirespan.compiled.cpp'] : []
        flags += '--wirespan_opt=' + kind
      endforeach
      wirespan_generate_with += {options: generator(find_program('python3', native: true),
        arguments: [meson.current_source_dir() / 'tools/meson/run_protoc.py', '@DEPFILE@',
                    protoc.full_path(),
                    '--plugin=protoc-gen-wirespan=' + wirespan_plugin.full_path(),
                    '--wirespan_out=@BUILD_DIR@', flags,
                    '--proto_path=@CURRENT_SOURCE_DIR@', '@EXTRA_ARGS@',
                    '--proto_path=' + wirespan_schemas, '@INPUT@'],
        output: headers,
        depfile: '@BASENAME@.d',
        depends: [wirespan_plugin, protoc_is_built])}
    endforeach
    wirespan_generate = wirespan_generate_with['']
  endif
endif

cli = get_option('cli').disable_auto_if(meson.is_subproject() or host_machine.system() == 'windows')
cli_protoc = find_program('protoc', native: true, required: cli)
cli_libraries = []
has_cli = cli_protoc.found()
foreach name : ['CLI11', 'zlib', 'libzstd'] + component_libraries['json']
  cli_libraries += dependency(name, include_type: 'system', required: cli)
  has_cli = has_cli and cli_libraries[-1].found()
endforeach
if has_cli
  subdir('tools/cli')
endif

tests = get_option('tests').disable_auto_if(meson.is_subproject()).require(
  is_variable('wirespan_generate'), error_message: 'the tests need the plugin and protoc')
catch2 = dependency('catch2', required: tests)
if catch2.found()
  subdir('tests')
endif

if not meson.is_subproject()
  install_subdir('include/wirespan', install_dir: get_option('includedir'))
  install_subdir('tools/schemas', install_dir: get_option('datadir') / 'wirespan',
                 exclude_files: 'regenerate')
  install_data('tools/gdb/wirespan_printers.py', install_dir: get_option('datadir') / 'gdb/python')
  import('pkgconfig').generate(name: 'wirespan',
    description: 'A header-only, zero-copy Protocol Buffers codec',
    install_dir: get_option('datadir') / 'pkgconfig')
endif
