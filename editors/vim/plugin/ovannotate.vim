" Hotspots in the quickfix list and beside the code. See :help ovannotate.
if exists('g:loaded_ovannotate') || !(v:version >= 802 || has('nvim-0.5'))
  finish
endif
let g:loaded_ovannotate = 1

command! -bar -bang -nargs=* -complete=customlist,ovannotate#arguments#complete
      \ Ovannotate call ovannotate#run([<f-args>], <bang>1)
command! -bar OvannotateClear call ovannotate#clear()
command! -bar -count=1 OvannotateNext call ovannotate#quickfix#step(<count>)
command! -bar -count=1 OvannotatePrevious call ovannotate#quickfix#step(-<count>)
command! -bar -count=0 OvannotateFix call ovannotate#fix#at_cursor(<count>)
command! -bar OvannotateShow call ovannotate#show()
