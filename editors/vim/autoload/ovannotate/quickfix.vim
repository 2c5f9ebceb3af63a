" The quickfix list. Hotspots are its warnings.

let s:id = -1
" From a hotspot's place in the list to that of the entry to land on, where that is another.
let s:landings = {}
" A loop this many lines from its hotspot's header is likely to be off the screen.
let s:far = 20

" Our list's place in the stack, or 0.
function! s:number() abort
  return s:id > 0 ? getqflist({'id': s:id, 'nr': 0}).nr : 0
endfunction

function! s:entry(finding) abort
  return {'filename': fnamemodify(simplify(a:finding.file), ':.'),
        \ 'module': fnamemodify(a:finding.file, ':t'), 'lnum': a:finding.line, 'col': a:finding.column,
        \ 'type': a:finding.severity ==# 'warning' ? 'W' : 'N', 'text': a:finding.message}
endfunction

" Goes down to the hotspot's hottest loop if that has a fifth of its time, and from there to each
" hottest inner loop that has half of its parent's.
function! s:costly_loop(hotspot, hottest_loops) abort
  let [site, share] = [a:hotspot, 0.2]
  while has_key(a:hottest_loops, site.id)
        \ && s:weight(a:hottest_loops[site.id]) >= share * s:weight(site)
    let [site, share] = [a:hottest_loops[site.id], 0.5]
  endwhile
  return site
endfunction

function! s:weight(site) abort
  return a:site.percent is v:null ? 0 : a:site.percent
endfunction

" Loops are listed hottest first, and a site's first finding is its own.
function! s:find_landings(sites, findings) abort
  let [hottest_loops, entries, landings] = [{}, {}, {}]
  for loop in filter(reverse(copy(a:sites)), 'v:val.parent isnot v:null')
    let hottest_loops[loop.parent] = loop
  endfor
  for index in range(len(a:findings), 1, -1)
    let finding = a:findings[index - 1]
    if finding.severity ==# 'warning' || finding.rule ==# 'hot-loop'
      let entries[finding.site] = index
    endif
  endfor
  for hotspot in filter(copy(a:sites), 'v:val.parent is v:null && has_key(entries, v:val.id)')
    let loop = s:costly_loop(hotspot, hottest_loops)
    if has_key(entries, loop.id) && loop.file ==# hotspot.file && abs(loop.line - hotspot.line) > s:far
      let landings[entries[hotspot.id]] = entries[loop.id]
    endif
  endfor
  return landings
endfunction

" One screen line for each entry. :OvannotateShow prints the whole of one.
function! s:unwrap() abort
  let list = getqflist({'id': 0, 'winid': 0})
  if list.id == s:id && list.winid
    call setwinvar(list.winid, '&wrap', 0)
  endif
endfunction

function! ovannotate#quickfix#fill(title, sites, findings, notes) abort
  let s:landings = s:find_landings(a:sites, a:findings)
  let items = map(copy(a:findings), 's:entry(v:val)') + map(copy(a:notes), "{'text': v:val}")
  let ours_is_current = s:id == getqflist({'id': 0}).id
  call setqflist([], ours_is_current ? 'r' : ' ', {'title': a:title, 'items': items})
  call setqflist([], 'a', {'idx': 1})
  let s:id = getqflist({'id': 0}).id
  augroup ovannotate_quickfix
    autocmd! BufWinEnter quickfix call s:unwrap()
  augroup END
  call s:unwrap()
endfunction

function! s:jump(index) abort
  try
    silent execute 'cc' get(s:landings, a:index, a:index)
    call ovannotate#say(getqflist({'id': s:id, 'items': 0}).items[a:index - 1].text)
  catch /^Vim(cc):/
    call ovannotate#complain([substitute(v:exception, '^Vim(cc):', '', '')])
  endtry
endfunction

function! ovannotate#quickfix#open() abort
  if !empty(filter(getqflist(), 'v:val.valid'))
    botright cwindow
    call s:jump(1)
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
