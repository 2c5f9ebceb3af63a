" The quickfix list. Hotspots are its warnings.

let s:id = -1

" Our list's place in the stack, or 0.
function! s:number() abort
  return s:id > 0 ? getqflist({'id': s:id, 'nr': 0}).nr : 0
endfunction

function! s:entry(finding) abort
  return {'filename': fnamemodify(simplify(a:finding.file), ':.'),
        \ 'lnum': a:finding.line, 'col': a:finding.column,
        \ 'type': a:finding.severity ==# 'warning' ? 'W' : 'N', 'text': a:finding.message}
endfunction

function! ovannotate#quickfix#fill(title, findings, notes) abort
  let items = map(copy(a:findings), 's:entry(v:val)') + map(copy(a:notes), "{'text': v:val}")
  let ours_is_current = s:id == getqflist({'id': 0}).id
  call setqflist([], ours_is_current ? 'r' : ' ', {'title': a:title, 'items': items})
  call setqflist([], 'a', {'idx': 1})
  let s:id = getqflist({'id': 0}).id
endfunction

function! s:jump(index) abort
  try
    execute 'cc' a:index
  catch /^Vim(cc):/
    call ovannotate#complain([substitute(v:exception, '^Vim(cc):', '', '')])
  endtry
endfunction

function! ovannotate#quickfix#open() abort
  if !empty(filter(getqflist(), 'v:val.valid'))
    botright cwindow
    silent call s:jump(1)
  endif
endfunction

function! ovannotate#quickfix#clear() abort
  if s:number()
    call setqflist([], 'r', {'id': s:id, 'title': 'ovannotate', 'items': []})
    if s:id == getqflist({'id': 0}).id
      cclose
    endif
  endif
endfunction

" Goes that many hotspots down the ranking, or up when negative, and wraps around.
function! ovannotate#quickfix#step(steps) abort
  let list = s:number() ? getqflist({'id': s:id, 'items': 0, 'idx': 0}) : {'items': []}
  let hotspots = filter(range(1, len(list.items)), "list.items[v:val - 1].type ==# 'W'")
  if empty(hotspots)
    return ovannotate#complain(['ovannotate: no hotspots; run :Ovannotate first'])
  endif
  let newer = s:number() - getqflist({'nr': 0}).nr
  if newer != 0
    silent execute newer > 0 ? 'cnewer' : 'colder' abs(newer)
  endif
  let current = len(filter(copy(hotspots), 'v:val <= list.idx')) - 1
  call s:jump(hotspots[(current + a:steps) % len(hotspots)])
endfunction
