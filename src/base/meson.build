sources += files('arena.c', 'array.c', 'context.c', 'files.c', 'parallel.c', 'table.c', 'text.c')
