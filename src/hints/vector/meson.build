sources += files('build.c', 'rule_ratio.c', 'vector.c')
