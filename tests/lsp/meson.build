editor_project = files('project.c')
test_files += {'lsp-follow': files('test_follow.c')}
foreach topic : ['protocol', 'views', 'actions', 'edits', 'loading', 'day', 'slow_hints']
  test_files += {'lsp-' + topic: files('test_' + topic + '.c', 'client.c') + editor_project}
endforeach
