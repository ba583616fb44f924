shop_headers = wirespan.get_variable('wirespan_generate').process(
  'shop/order.proto', 'shop/price.proto', preserve_path_from: meson.current_source_dir())
