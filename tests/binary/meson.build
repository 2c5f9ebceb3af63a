if libdw.found()
  test_files += {'binary-rows': files('test_rows.c')}
else
  test_files += {'binary-without-libdw': files('test_without_libdw.c')}
endif
