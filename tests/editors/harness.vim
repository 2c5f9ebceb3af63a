" The vimrc of the tests. It calls each Test_ function of $TEST_SCRIPT, and writes what failed to
" ../failures. The current folder is the project of tests/lsp/project.h.
set encoding=utf-8 hidden nomore noloadplugins
scriptencoding utf-8

let g:relax = "src\t2/relax é.c"
let g:total = "src\t2/total.c"
let g:editors = expand('<sfile>:p:h:h:h') . '/editors'
let s:script = expand('<sfile>:p:h') . '/' . $TEST_SCRIPT
let s:project = getcwd()

function! WaitFor(what, Condition) abort
  let start = reltime()
  while !a:Condition()
    if reltimefloat(reltime(start)) > 60
      throw 'gave up waiting for ' . a:what
    endif
    sleep 20m
  endwhile
endfunction

function! Edit(path) abort
  execute 'edit' fnameescape(a:path)
endfunction

function! s:run(name) abort
  try
    let v:errmsg = ''
    call call(a:name, [])
    call assert_equal('', v:errmsg, a:name)
  catch
    call add(v:errors, a:name . ': ' . v:exception . ' at ' . v:throwpoint)
  endtry
  call TearDown()
  call chdir(s:project)
  silent! %bwipeout!
endfunction

function! s:run_all() abort
  try
    execute 'source' fnameescape(s:script)
    let names = map(getcompletion('Test_', 'function'), {_, name -> matchstr(name, '\w\+')})
    call assert_notequal([], names)
    for name in names
      call s:run(name)
    endfor
  catch
    call add(v:errors, v:exception . ' at ' . v:throwpoint)
  finally
    call writefile(v:errors, s:project . '/../failures')
    qall!
  endtry
endfunction

autocmd VimEnter * ++nested call s:run_all()
