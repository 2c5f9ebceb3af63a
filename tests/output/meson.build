foreach name : ['annotate', 'diagnostics', 'folder', 'json', 'review', 'terminal']
  test_files += {'output-' + name: files('fixture.c', 'test_' + name + '.c')}
endforeach
