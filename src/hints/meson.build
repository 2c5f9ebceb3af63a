sources += files(
  'gate.c',
  'hint.c',
  'imbalance.c',
  'rules.c',
  'run_difference.c',
  'runtime_wait.c',
  'scaling.c',
  'serial.c',
  'threading.c',
  'worksharing.c',
)
subdir('vector')
