test_files += {
  'locate-edge-cases': files('test_edge_cases.c'),
  'locate-edits': files('test_edits.c'),
  'locate-faults': files('test_faults.c'),
  'locate-files': files('test_files.c'),
  'locate-loops': files('test_loops.c'),
  'locate-regions': files('test_regions.c'),
  'locate-runs': files('test_runs.c'),
  'locate-symbols': files('test_symbols.c'),
}

node = find_program('node', required: false)
if node.found()
  test(
    'locate-random-nests',
    node,
    args: [files('random_nests.mjs'), ovannotate],
    suite: 'locate',
    timeout: 600,
  )
endif
