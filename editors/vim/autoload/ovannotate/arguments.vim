" The arguments of :Ovannotate, which no shell sees.

function! ovannotate#arguments#expand_home(word) abort
  return substitute(a:word, '^\~\ze/', '\=$HOME', '')
endfunction

" The program's own help lists them, so the plugin cannot fall behind.
function! s:flags() abort
  if !executable(ovannotate#program())
    return []
  endif
  let help = systemlist(shellescape(ovannotate#program()) . ' --help')
  let flags = map(help, {_, line -> matchstr(line, '^  \%(-\a, \)\?\zs--\?\a[a-z-]*')})
  " These would leave the plugin without its result.
  return filter(flags, {_, flag -> flag !~# '^\%(\|--\%(format\|output\|explain\|help\|version\)\)$'})
endfunction

function! s:starting_with(words, lead) abort
  return sort(filter(a:words, {_, word -> stridx(word, a:lead) == 0}))
endfunction

function! ovannotate#arguments#complete(lead, line, position) abort
  let previous = matchstr(strpart(a:line, 0, a:position - len(a:lead)), '\S\+\ze\s\+$')
  if a:lead =~# '^-'
    return s:starting_with(s:flags(), a:lead)
  elseif previous ==# '--sort'
    return s:starting_with(['time', 'coverage', 'gain'], a:lead)
  endif
  let kind = previous =~# '^\%(--src\|-p\)$' ? 'dir' : 'file'
  return map(getcompletion(a:lead, kind), {_, path -> escape(path, " \t\\|\"")})
endfunction
