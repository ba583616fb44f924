case_headers = wirespan_generate.process('cases2.proto', 'cases3.proto')
