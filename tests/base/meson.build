test_files += {
  'base': files('test_base.c'),
  'base-workers': files('test_workers.c'),
  'base-parser-faults': files('test_parser_faults.c'),
}
