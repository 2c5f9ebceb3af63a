test_files += {}
