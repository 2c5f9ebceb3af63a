sources = files(
  'origin.c',
  'routine.c',
  'symbol.c',
  'symbol_cxx.c',
  'symbol_fortran.c',
  'binary/symbol_index.c',
  'binary/place_rows.c',
)
sources += files(libdw.found() ? 'binary/dwarf.c' : 'binary/without_libdw.c')
