test_files += {
  'corpora-places': files('test_places.c'),
  'corpora-symbols': files('test_symbols.c'),
}
