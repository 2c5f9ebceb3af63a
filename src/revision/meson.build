sources += files('repository.c')
