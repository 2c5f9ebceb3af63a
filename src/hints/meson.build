sources += files('gate.c', 'hint.c', 'rules.c')
subdir('vector')
