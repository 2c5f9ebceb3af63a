test_files += {
  'interface': files('test_released.c', 'fields.c', '../lsp/client.c') + editor_project,
  'interface-layers': files('test_layers.c'),
}
