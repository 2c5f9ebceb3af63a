test_files += {'cli': files('test_cli.c')}
test_files += {'cli-setup': files('test_setup.c')}
test_files += {'cli-odd-input': files('test_odd_input.c')}
