test_files += {
  'corpora-places': files('test_places.c'),
}
