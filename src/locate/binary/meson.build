sources += files('names.c', 'rows.c', libdw.found() ? 'dwarf.c' : 'without_libdw.c')
