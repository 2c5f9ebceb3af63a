test_files += {'hints-one-run': files('test_one_run.c', 'said.c'), 'hints-several-runs': files('test_several_runs.c', 'said.c')}
test_files += {'hints-precision': files('test_precision.c', 'said.c')}
test_files += {'hints-comparisons': files('test_comparisons.c', 'said.c')}
test_files += {'hints-libraries': files('test_libraries.c', 'said.c')}
