test_files += {'base': files('test_base.c')}
