" editors/vim, installed as a package.
scriptencoding utf-8

call mkdir($HOME . '/pack/test/opt', 'p')
call system('ln -s ' . shellescape(g:editors . '/vim') . ' ~/pack/test/opt/ovannotate')
let &packpath = $HOME
packadd ovannotate
let g:ovannotate_path = $OVANNOTATE
let s:has_times = has('nvim') || has('patch-9.0.0200')

let s:runs = 0
autocmd User OvannotateDone let s:runs += 1

function! TearDown() abort
  OvannotateClear
  let g:ovannotate_path = $OVANNOTATE
  messages clear
endfunction

function! s:run(command) abort
  let before = s:runs
  execute a:command
  call WaitFor(a:command, {-> s:runs > before})
endfunction

function! s:load() abort
  call s:run('Ovannotate first\ report.txt')
endfunction

function! s:place() abort
  return [expand('%:.'), line('.'), col('.')]
endfunction

function! s:hotspots() abort
  return map(filter(getqflist(), "v:val.type ==? 'w'"), {_, entry ->
        \ [fnamemodify(bufname(entry.bufnr), ':.'), entry.lnum, entry.col, split(entry.text, ':')[0]]})
endfunction

function! s:signs() abort
  return map(sign_getplaced('%', {'group': '*'})[0].signs, {_, sign -> printf('%d %s %s',
        \ sign.lnum, trim(sign_getdefined(sign.name)[0].text), sign_getdefined(sign.name)[0].texthl)})
endfunction

function! s:signed_lines() abort
  return map(s:signs(), 'str2nr(v:val)')
endfunction

" Vim tells the text of a property only to the screen.
function! s:screen_line(line) abort
  if has('nvim')
    let marks = nvim_buf_get_extmarks(0, nvim_create_namespace('ovannotate-times'),
          \ [a:line - 1, 0], [a:line - 1, -1], {'details': v:true})
    return getline(a:line) . join(map(marks, 'v:val[3].virt_text[0][0]'))
  endif
  redraw!
  let row = screenpos(win_getid(), a:line, 1).row
  return trim(join(map(range(1, &columns), 'screenstring(row, v:val)'), ''))
endfunction

" Scripts do not fire the event that typing does.
function! s:type(keys) abort
  let &undolevels = &undolevels
  execute 'silent normal!' a:keys
  doautocmd <nomodeline> TextChanged
endfunction

let s:ranking = [
      \ [g:relax, 4, 1, '#1 parallel region in relax'],
      \ [g:total, 4, 5, '#2 parallel region in total'],
      \ [g:relax, 9, 6, '#3 function scale']]

function! Test_fills_the_list_in_rank_order_without_blocking() abort
  let before = s:runs
  Ovannotate first\ report.txt
  call assert_equal([], getqflist())
  call WaitFor('the list', {-> s:runs > before})
  call assert_equal(s:ranking, s:hotspots())
  call assert_equal([g:relax, 4, 1], s:place())
  call assert_notequal(0, getqflist({'winid': 0}).winid)
  call assert_notequal([], filter(getqflist(), "!v:val.valid && v:val.text =~# 'elsewhere'"))
endfunction

function! Test_lands_on_a_loop_behind_a_tab_and_accents() abort
  call s:load()
  execute 'cc' 1 + match(map(getqflist(), 'v:val.text'), 'loop of #1')
  call assert_equal('for (', strpart(getline('.'), col('.') - 1, 5))
  call assert_equal([g:relax, 5, 15], s:place())
endfunction

function! Test_a_bang_stays_and_a_change_of_folder_does_no_harm() abort
  let before = s:runs
  Ovannotate! first\ report.txt
  cd ..
  call WaitFor('the list', {-> s:runs > before})
  call assert_equal('', bufname('%'))
  cfirst
  call assert_equal('#pragma omp parallel for', getline('.'))
  call s:run('Ovannotate')
  call assert_equal(3, len(s:hotspots()))
endfunction

function! Test_signs_and_times() abort
  call s:load()
  call assert_equal(['4 1 OvannotateHottest', '5 > OvannotateHottest', '9 3 OvannotateWarm',
        \ '11 > OvannotateWarm'], s:signs())
  if s:has_times
    call assert_match('parallel for \+#1 8.00 s, 80.0%$', s:screen_line(4))
    call assert_match('i++) \+7.00 s, 70.0%$', s:screen_line(5))
  endif
  call assert_match('#1 parallel region in relax: 8.00 s.*\n.*\[imbalance\]', execute('OvannotateShow'))
  call Edit(g:total)
  call assert_equal(['4 2 OvannotateHot'], s:signs())
  call assert_false(&modified)
endfunction

function! Test_next_and_previous_skip_notes_and_wrap() abort
  call s:load()
  OvannotateNext
  call assert_equal([g:total, 4, 5], s:place())
  call setqflist([{'text': 'another list'}])
  2OvannotateNext
  call assert_equal([g:relax, 4, 1], s:place())
  OvannotatePrevious
  call assert_equal([g:relax, 9, 6], s:place())
endfunction

function! Test_a_long_function_is_entered_at_its_costly_loop() abort
  call writefile(['void sweep(int n, double *a)', '{'] + repeat([''], 600)
        \ + ['  for (int i = 0; i < n; i++)', '    a[i] *= 2;', '}'], 'long.c')
  call writefile(readfile('second.txt') + ["►sweep\texec\t9\t0.5\t0.45\t8\t0\t0",
        \ "○Loop 1 - long.c:603-604 - exec\t\t8\t0.4\t0.4\t8\t0\t0"], 'long.txt')
  call s:run('Ovannotate long.txt')
  call assert_match('#2 function sweep', execute('OvannotateNext', ''))
  call assert_equal(['long.c', 603, 3], s:place())
  OvannotatePrevious
  call assert_equal([g:total, 4, 5], s:place())
endfunction

function! Test_a_comparison_gives_its_verdict() abort
  call s:run('Ovannotate first\ report.txt second.txt')
  let texts = map(getqflist(), 'v:val.text')
  let verdict = match(texts, '^second.* is faster than first report.*: 2.0 times as fast')
  call assert_notequal(-1, verdict)
  call assert_match('8.00 s less in #1 parallel region in relax', texts[verdict + 1])
endfunction

function! Test_a_library_s_time_is_listed_at_its_caller() abort
  call writefile(['void decay(int n, double *a)', '{', '  for (int i = 0; i < n; i++)',
        \ '    a[i] = exp(a[i]);', '}'], 'decay.c')
  call writefile(readfile('second.txt')[:0] + ["○exp\tlibm.so.6\t60\t6\t6\t8\t0\t0",
        \ "►decay\texec\t40\t4\t4\t8\t0\t0", "○Loop 1 - decay.c:3-4 - exec\t\t40\t4\t4\t8\t0\t0"],
        \ 'calls.txt')
  call s:run('Ovannotate calls.txt')
  execute 'cc' match(map(getqflist(), 'v:val.text'), '^60.0% of CPU time in exp from this line') + 1
  call assert_equal(['decay.c', 4], s:place()[:1])
endfunction

function! Test_an_entry_takes_one_line() abort
  call s:load()
  call assert_false(getwinvar(getqflist({'winid': 0}).winid, '&wrap'))
  cclose
  copen
  call assert_false(&wrap)
  call assert_match('^relax é.c|4 ', getline(1))
  call assert_match('\[imbalance\]', execute('OvannotateShow'))
  cclose
endfunction

function! Test_marks_follow_edits() abort
  call s:load()
  call s:type("ggO// new\<Esc>")
  call assert_equal([5, 6, 10, 12], s:signed_lines())
  call s:type("5GA \\\<CR>schedule(dynamic)\<Esc>")
  call assert_equal([5, 7, 11, 13], s:signed_lines())
  call s:type('5GJ')
  call assert_equal([5, 6, 10, 12], s:signed_lines())
  call s:type('12G2dd')
  call assert_equal([5, 6, 10], s:signed_lines())
  call s:type('u')
  call assert_equal([5, 6, 10, 12], s:signed_lines())
  edit!
  call assert_equal([4, 5, 9, 11], s:signed_lines())
  if s:has_times
    call assert_match('parallel for \+#1 8.00 s, 80.0%$', s:screen_line(4))
  endif
endfunction

function! Test_a_deleted_loop_leaves_no_mark_on_its_twin() abort
  call s:load()
  call s:type("12Go\tfor (int i = 0; i < n; i++)\<CR>a[i] = 0;\<Esc>")
  call s:type('11G2dd')
  call assert_equal([4, 5, 9], s:signed_lines())
endfunction

function! Test_marks_are_carried_to_unsaved_text() abort
  call Edit(g:relax)
  call append(0, ['', ''])
  call s:run('Ovannotate! first\ report.txt')
  call assert_equal([6, 7, 11, 13], s:signed_lines())
endfunction

function! Test_a_later_run_replaces_an_earlier_one() abort
  call s:load()
  Ovannotate first\ report.txt
  call s:run('Ovannotate second.txt')
  call assert_equal([[g:total, 4, 5, '#1 parallel region in total']], s:hotspots())
  call Edit(g:relax)
  call assert_equal([], s:signs())
endfunction

function! Test_clear() abort
  call s:load()
  OvannotateClear
  call assert_equal([], getqflist())
  call assert_equal([], s:signs())
  call assert_match('parallel for$', s:screen_line(4))
  call Edit(g:total)
  call assert_equal([], s:signs())
endfunction

function! Test_failures_are_explained_and_keep_the_list() abort
  call s:load()
  call s:run('Ovannotate absent.txt')
  call assert_match('ovannotate: .*absent.txt', execute('messages'))
  let g:ovannotate_path = 'absent-program'
  Ovannotate second.txt
  call assert_match('cannot run "absent-program".*g:ovannotate_path', execute('messages'))
  call assert_equal(s:ranking, s:hotspots())
endfunction

function! Test_compiler() abort
  " A tab in a path cannot be printed on a line of diagnostics.
  call rename("src\t2", 'src 2')
  try
    compiler ovannotate
    silent make! 'first report.txt'
    call assert_equal(map(deepcopy(s:ranking), {_, entry -> [tr(entry[0], "\t", ' ')] + entry[1:]}),
          \ s:hotspots())
    call assert_equal([], filter(getqflist(), "v:val.bufnr && bufname(v:val.bufnr) !~# '\\.c$'"))
  finally
    call rename('src 2', "src\t2")
    call setqflist([], 'f')
  endtry
endfunction

function! s:completions(line) abort
  call feedkeys(':' . a:line . "\<C-A>\<C-B>\"\<CR>", 'tx')
  return @:[1:]
endfunction

function! Test_completion() abort
  call assert_equal('Ovannotate first\ report.txt', s:completions('Ovannotate fi'))
  call assert_equal('Ovannotate first\ report.txt', s:completions('Ovannotate first\ r'))
  call assert_equal('Ovannotate a --sort --src', s:completions('Ovannotate a --s'))
  call assert_equal('Ovannotate a --sort coverage gain time', s:completions('Ovannotate a --sort '))
endfunction

function! Test_help_has_fresh_tags_for_every_command() abort
  let copy = tempname()
  call mkdir(copy)
  call writefile(readfile(g:editors . '/vim/doc/ovannotate.txt'), copy . '/ovannotate.txt')
  execute 'helptags' fnameescape(copy)
  call assert_equal(readfile(copy . '/tags'), readfile(g:editors . '/vim/doc/tags'))
  for command in getcompletion('Ovannotate', 'command')
    execute 'help :' . command
    call assert_match('\*:' . command . '\*', getline('.'))
  endfor
endfunction
