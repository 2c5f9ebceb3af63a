" Runs ovannotate and shows its result.

let s:last = {}

function! ovannotate#program() abort
  return ovannotate#arguments#expand_home(get(g:, 'ovannotate_path', 'ovannotate'))
endfunction

function! ovannotate#complain(lines) abort
  echohl ErrorMsg
  for line in a:lines
    echomsg line
  endfor
  echohl None
endfunction

" A longer message would stop the user at a hit-enter prompt.
function! ovannotate#say(message) abort
  let room = exists('v:echospace') ? v:echospace : &columns - 13
  redraw
  echo strdisplaywidth(a:message) <= room ? a:message : strcharpart(a:message, 0, room - 3) . '...'
endfunction

" Without arguments: those of the last time, in its folder, or else the newest experiment, or
" else perf.data.
function! s:request(arguments) abort
  if !empty(a:arguments)
    let arguments = map(copy(a:arguments), 'ovannotate#arguments#expand_home(v:val)')
    let s:last = {'arguments': arguments, 'folder': getcwd()}
  endif
  let found = glob('perf.data', 1, 1) + sort(glob('maqao_*/', 1, 1))
  return !empty(s:last) ? copy(s:last) : {'arguments': found[-1:], 'folder': getcwd()}
endfunction

function! ovannotate#run(arguments, jump) abort
  let program = ovannotate#program()
  if !executable(program)
    return ovannotate#complain(['ovannotate: cannot run "' . program
          \ . '": install it on your PATH, or set g:ovannotate_path'])
  endif
  let request = extend(s:request(a:arguments), {'jump': a:jump})
  if empty(request.arguments)
    return ovannotate#complain(['ovannotate: name a report; this folder has no maqao_* experiment or perf.data'])
  endif
  let command = [fnamemodify(exepath(program), ':p'), '--format', 'json'] + request.arguments
  call ovannotate#job#start(command, request.folder, function('s:finish', [request]))
  call ovannotate#say('ovannotate: reading ' . join(request.arguments))
endfunction

function! s:finish(request, status, output, errors) abort
  " With 1, a --fail-on gate tripped, and the result is whole.
  if a:status != 0 && a:status != 1 || a:output !~# '^{'
    call ovannotate#complain(!empty(a:errors) ? a:errors
          \ : [printf('ovannotate: ended with status %d and no hotspots', a:status)])
  else
    call s:show_result(a:request, json_decode(a:output), a:errors)
  endif
  if exists('#User#OvannotateDone')
    doautocmd <nomodeline> User OvannotateDone
  endif
endfunction

function! s:unplaced_lines(result) abort
  let rows = filter(copy(a:result.unplaced), {_, entry -> entry.reason !~# '^\%(runtime\|library\)$'})
  return map(rows, {_, entry -> printf('not placed: %s: %s', entry.row.name, entry.detail)})
endfunction

" Notes for the lines that call libraries, in the shape of the findings.
function! s:callers(result) abort
  let notes = []
  for entry in a:result.unplaced
    for caller in entry.callers
      let time = caller.percent is v:null ? 'perhaps time' : printf('%.1f%% of CPU time', caller.percent)
      call add(notes, {'file': caller.root . '/' . caller.path, 'line': caller.line, 'column': 1,
            \ 'severity': 'note', 'rule': 'caller', 'message': printf('%s in %s from this line%s',
            \ time, entry.row.name, caller.confidence ==# 'exact' ? '' : ' (inferred)')})
    endfor
  endfor
  return notes
endfunction

function! s:verdict_lines(comparisons) abort
  let lines = []
  for comparison in a:comparisons
    let lines += [comparison.message] + map(copy(comparison.shifts), '"  " . v:val.message')
  endfor
  return lines
endfunction

function! s:show_result(request, result, notes) abort
  let Absolute = {path -> path =~# '^/' ? path : a:request.folder . '/' . path}
  for site in a:result.sites
    let site.file = Absolute(site.root . '/' . site.path)
  endfor
  let findings = a:result.findings + s:callers(a:result)
  let comparisons = get(a:result, 'comparisons', [])
  for finding in findings
    let finding.file = Absolute(finding.file)
  endfor
  call ovannotate#marks#set(a:result.sites, a:result.findings)
  call ovannotate#fix#set(a:result.sites)
  call ovannotate#quickfix#fill('ovannotate ' . join(a:request.arguments), a:result.sites,
        \ findings, s:verdict_lines(comparisons) + s:unplaced_lines(a:result) + a:notes)
  " A user who is typing by now is left where they are.
  if a:request.jump && mode(1) =~# '^\%(n\|c[ev]\)$' && empty(getcmdwintype())
    call ovannotate#quickfix#open()
  endif
  call ovannotate#say('ovannotate: ' . (len(comparisons) == 1 ? comparisons[0].message : a:result.summary))
endfunction

function! ovannotate#clear() abort
  call ovannotate#job#cancel()
  call ovannotate#marks#clear()
  call ovannotate#fix#set([])
  call ovannotate#quickfix#clear()
endfunction

function! ovannotate#show() abort
  let messages = &buftype ==# 'quickfix' ? [getline('.')] : ovannotate#marks#messages_at(line('.'))
  echo empty(messages) ? 'ovannotate: no mark on this line' : join(messages, "\n")
endfunction
