sources = files(
  'origin.c',
  'symbol.c',
  'symbol_cxx.c',
  'symbol_fortran.c',
  'binary/names.c',
  'binary/rows.c',
)
sources += files(libdw.found() ? 'binary/dwarf.c' : 'binary/without_libdw.c')
