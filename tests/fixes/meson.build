offers = files('../loops/analysed.c', 'offers.c')
foreach name : ['swap', 'directives', 'expressions']
  test_files += {'fixes-' + name: files('examples.c', 'test_' + name + '.c') + offers}
endforeach
test_files += {
  'fixes-patch': files('test_patch.c'),
  'fixes-random': files('../loops/nests.c', 'dressed_nests.c', 'test_random_fixes.c') + offers,
}
