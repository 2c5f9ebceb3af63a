outline_rules = files('outline_rules.c')
foreach name : ['c', 'preprocessor', 'fortran', 'properties', 'queries']
  test_files += {'source-' + name: files('test_@0@.c'.format(name), 'sketch.c') + outline_rules}
endforeach
test_files += {'source-tree': files('test_tree.c'), 'source-ast': files('test_ast.c', 'ast.c')}
test_files += {'source-conditions': files('test_conditions.c'), 'source-threads': files('test_threads.c')}
