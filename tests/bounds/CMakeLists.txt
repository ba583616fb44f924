wirespan_generate(bounds_schema PROTOS sensor.proto IMPORT_DIRS .)
wirespan_add_test(bounds_test SOURCES bounds_test.cpp LIBRARIES bounds_schema)
wirespan_add_mistakes(bounds_mistakes)
