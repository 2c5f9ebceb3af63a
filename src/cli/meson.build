sources += files('analysis.c', 'explain.c', 'options.c', 'progress.c')
