test_files += {'cli': files('test_cli.c')}
