offers = files('../loops/analysed.c', 'offers.c')
test_files += {
  'fixes-random': files('../loops/nests.c', 'dressed_nests.c', 'test_random_fixes.c') + offers,
}
