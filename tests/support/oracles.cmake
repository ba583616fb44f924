# libprotobuf's classes for the wire cases and for the shipped schemas.
set(shipped ${PROJECT_SOURCE_DIR}/tools/schemas)
file(GLOB_RECURSE tensorflow_protos ${shipped}/tensorflow/*.proto ${shipped}/xla/*.proto)
wirespan_add_oracle(test_oracle PROTOS ${case_protos} IMPORT_DIRS schemas)
wirespan_add_oracle(test_oracle_tensorflow PROTOS ${tensorflow_protos} IMPORT_DIRS ${shipped})
