sources += files(
  'cells.c',
  'columns.c',
  'labels.c',
  'profile.c',
  'reading.c',
  'rows.c',
  'runs.c',
  'text_table.c',
)
