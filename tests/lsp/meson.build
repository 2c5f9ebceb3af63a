editor_project = files('project.c')
test_files += {'lsp-follow': files('test_follow.c')}
foreach topic : ['protocol', 'views', 'actions', 'edits', 'loading', 'day', 'slow_hints', 'overview']
  test_files += {'lsp-' + topic: files('test_' + topic + '.c', 'client.c') + editor_project}
endforeach
if libdw.found()
  test_files += {
    'lsp-recordings': files('test_recordings.c', 'client.c', '../perf/recordings.c'),
  }
endif
