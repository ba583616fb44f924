# A program on libprotobuf's classes, and its port by docs/from-libprotobuf.md.
wirespan_add_oracle(proxy_oracle PROTOS proxy.proto IMPORT_DIRS .)
wirespan_generate(proxy_schemas PROTOS proxy.proto IMPORT_DIRS . OPTIONS mutable)
wirespan_add_test(port_test UNITY SOURCES original.cpp ported.cpp upgrade_test.cpp
  LIBRARIES proxy_oracle proxy_schemas)
