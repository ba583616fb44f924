project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

wirespan_dep = dependency('wirespan', version: '>=2.0')
executable('device', 'device.cpp', dependencies: wirespan_dep)

if get_option('extras')
  wirespan = subproject('wirespan')
  subdir('schemas')
  executable('order', 'order.cpp', shop_headers, dependencies: wirespan_dep)
  executable('till', 'till.cpp', shop_headers, dependencies: dependency('wirespan-grpc'))
  executable('components', 'components.cpp', dependencies: [
    dependency('wirespan-absl'), dependency('wirespan-grpc'),
    dependency('wirespan-json'), dependency('wirespan-text_parser'), dependency('wirespan-zlib'),
    dependency('wirespan-zstd')])
endif
