test_files += {
  'interface': files('test_released.c', 'fields.c', '../lsp/client.c', '../perf/recordings.c') + editor_project,
  'interface-layers': files('test_layers.c'),
}
