profile_rules = files('profile_rules.c')
foreach name : ['call_chains', 'text', 'saved', 'disk', 'shapes', 'stored']
  test_files += {'read-' + name: files('test_@0@.c'.format(name), 'reports.c') + profile_rules}
endforeach
