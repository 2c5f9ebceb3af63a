test_files += {
  'base': files('test_base.c'),
  'base-growth': files('test_growth.c'),
  'base-workers': files('test_workers.c'),
  'base-parser-faults': files('test_parser_faults.c'),
}
