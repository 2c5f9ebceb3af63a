random_nests = files('nests.c', 'nests_in_c.c', 'nests_in_fortran.c')
test_files += {
  'loops-unbuilt': files('analysed.c', 'test_unbuilt.c'),
  'loops-facts': files('analysed.c', 'test_facts.c'),
  'loops-fortran': files('analysed.c', 'test_fortran.c'),
  'loops-random-nests': files('analysed.c', 'run_nests.c', 'test_random_nests.c') + random_nests,
}
