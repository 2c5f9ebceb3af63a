sources = files(
  'origin.c',
  'routine.c',
  'symbol.c',
  'symbol_cxx.c',
  'symbol_fortran.c',
  'binary/instruction_kind.c',
  'binary/symbol_index.c',
  'binary/place_rows.c',
  'machine/accesses.c',
  'machine/counters.c',
  'machine/machine_loops.c',
  'machine/x86_operation.c',
)
if libdw.found()
  sources += files(
    'binary/dwarf.c',
    'binary/find_image.c',
    'binary/image.c',
    'binary/imports.c',
    'binary/scopes.c',
    'binary/unwind.c',
  )
else
  sources += files('binary/without_libdw.c')
endif
sources += files(disassembler.found() ? 'binary/instructions.c' : 'binary/without_disassembler.c')
