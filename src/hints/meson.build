sources += files('hint.c')
subdir('vector')
