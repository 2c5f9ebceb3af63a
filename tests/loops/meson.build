random_nests = files('nests.c', 'nests_in_c.c')
test_files += {
  'loops-unbuilt': files('analysed.c', 'test_unbuilt.c'),
  'loops-facts': files('analysed.c', 'test_facts.c'),
  'loops-random-nests': files('analysed.c', 'run_nests.c', 'test_random_nests.c') + random_nests,
}
