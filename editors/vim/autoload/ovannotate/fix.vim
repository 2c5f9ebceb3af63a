" Applies a hint's fix to the buffer. A fix is proved for the text that was analysed, so the buffer
" must still have that text.

" From a file's real path to its lines and its fixes.
let s:files = {}

function! s:label(fix) abort
  let notes = (empty(a:fix.assumes) ? [] : ['assumes ' . join(a:fix.assumes, ' and ')])
        \ + (empty(a:fix.flags) ? [] : ['needs ' . join(a:fix.flags)])
  return a:fix.title . (empty(notes) ? '' : ' (' . join(notes, '; ') . ')')
endfunction

function! s:add(site, hint) abort
  let path = resolve(a:site.file)
  if !has_key(s:files, path)
    let s:files[path] = {'lines': filereadable(path) ? readfile(path) : [], 'fixes': []}
  endif
  let edits = a:hint.fix.edits
  call add(s:files[path].fixes, extend({'marked': a:hint.line,
        \ 'first': min([a:site.line, edits[0].line]),
        \ 'last': max([a:site.end_line, edits[-1].end_line])}, a:hint.fix))
endfunction

function! ovannotate#fix#set(sites) abort
  let s:files = {}
  for site in a:sites
    for hint in site.hints
      if type(get(hint, 'fix')) == v:t_dict && hint.fix.edits[0].path ==# site.path
        call s:add(site, hint)
      endif
    endfor
  endfor
endfunction

" Vim may have converted the file's encoding, which only matters on the lines that are edited.
function! s:is_as_analysed(lines, fix) abort
  let Ascii = {_, line -> substitute(line, '[^\t -~]', '', 'g')}
  let [first, last] = [a:fix.edits[0].line, a:fix.edits[-1].end_line]
  return map(getline(1, '$'), Ascii) ==# map(copy(a:lines), Ascii)
        \ && getline(first, last) ==# a:lines[first - 1 : last - 1]
endfunction

function! s:apply(edit) abort
  let text = strpart(getline(a:edit.line), 0, a:edit.column - 1) . a:edit.text
        \ . strpart(getline(a:edit.end_line), a:edit.end_column - 1)
  let lines = split(text, '\r\n\|\r\|\n', 1)
  if a:edit.end_line > a:edit.line
    call deletebufline('%', a:edit.line + 1, a:edit.end_line)
  endif
  call setline(a:edit.line, lines[0])
  call append(a:edit.line, lines[1:])
endfunction

" A fix that assumes something is never applied without being chosen.
function! s:choose(fixes, number) abort
  let number = a:number ? a:number : len(a:fixes) == 1 && empty(a:fixes[0].assumes) ? 1
        \ : inputlist(['Apply which fix?']
        \   + map(copy(a:fixes), {index, fix -> printf('%d. %s', index + 1, s:label(fix))}))
  return number > 0 ? get(a:fixes, number - 1, {}) : {}
endfunction

" Two hints may have the same fix, which is listed once.
function! s:fixes_at(line, all) abort
  let fixes = []
  for fix in a:all
    if (fix.marked == a:line || fix.first <= a:line && a:line <= fix.last)
          \ && index(map(copy(fixes), 'v:val.edits'), fix.edits) < 0
      call add(fixes, fix)
    endif
  endfor
  return fixes
endfunction

function! ovannotate#fix#at_cursor(number) abort
  let file = get(s:files, resolve(expand('%:p')), {'lines': [], 'fixes': []})
  let fixes = s:fixes_at(line('.'), file.fixes)
  if empty(fixes)
    return ovannotate#say('ovannotate: no fix on this line')
  endif
  let fix = s:choose(fixes, a:number)
  if empty(fix)
    return
  elseif !s:is_as_analysed(file.lines, fix)
    return ovannotate#complain(['ovannotate: the text has changed; :write it and run :Ovannotate again'])
  endif
  for edit in reverse(copy(fix.edits))
    call s:apply(edit)
  endfor
  call ovannotate#say('ovannotate: applied: ' . s:label(fix))
endfunction
