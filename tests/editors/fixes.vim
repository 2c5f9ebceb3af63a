" Applying a fix: with the plugin's command, and in Neovim also as the server's code action.
scriptencoding utf-8

execute 'set runtimepath+=' . fnameescape(g:editors . '/vim')
runtime plugin/ovannotate.vim
let g:ovannotate_path = $OVANNOTATE

let s:runs = 0
autocmd User OvannotateDone let s:runs += 1

let s:swapped = [
      \ '    for (int i = 0; i < N; i++) {',
      \ '        for (int j = 0; j < N; j++) {',
      \ '            c[i][j] = 0;',
      \ '        }',
      \ '        for (int k = 0; k < N; k++) {',
      \ '            for (int j = 0; j < N; j++)',
      \ '                c[i][j] += a[i][k] * b[k][j];',
      \ '        }',
      \ '    }']

function! TearDown() abort
  OvannotateClear
  messages clear
endfunction

" Opens a copy of one of the inputs of tests/fixes, whose lines end in `ending`.
function! s:open(case, ending) abort
  let from = g:editors . '/../tests/fixes/data/' . a:case
  let folder = tempname()
  call mkdir(folder)
  call chdir(folder)
  call writefile(map(readfile(from . '/k.c'), 'v:val . a:ending'), 'k.c')
  call writefile(readfile(from . '/report.txt'), 'report.txt')
  call Edit('k.c')
endfunction

function! s:load() abort
  let before = s:runs
  Ovannotate! report.txt
  call WaitFor('the run', {-> s:runs > before})
endfunction

function! Test_the_command_applies_the_fix_at_the_cursor() abort
  call s:open('interchange', "\r")
  call s:load()
  let original = getline(1, '$')
  2
  call assert_match('no fix on this line', execute('OvannotateFix'))
  11
  let &undolevels = &undolevels
  OvannotateFix
  call assert_equal(s:swapped, getline(7, 15))
  silent undo
  call assert_equal(original, getline(1, '$'))
endfunction

function! Test_the_command_leaves_changed_text_alone() abort
  call s:open('interchange', '')
  call s:load()
  call setline(11, substitute(getline(11), 'b\[k\]', 'c[k]', ''))
  let edited = getline(1, '$')
  11
  call assert_match('the text has changed', execute('OvannotateFix'))
  call assert_equal(edited, getline(1, '$'))
endfunction

function! Test_a_fix_that_assumes_something_must_be_chosen() abort
  call s:open('reduction', '')
  call s:load()
  7
  call feedkeys(":OvannotateFix\<CR>\<Esc>", 'tx')
  call assert_false(&modified)
  1OvannotateFix
  call assert_equal('#pragma omp simd reduction(+ : sum, squares)', getline(6))
endfunction

function! Test_a_fix_that_two_hints_share_is_listed_once() abort
  call s:open('reduction', '')
  let Hint = {line, text -> {'line': line, 'fix': {'title': text, 'assumes': [], 'flags': [], 'edits':
        \ [{'path': 'k.c', 'line': 6, 'column': 1, 'end_line': 6, 'end_column': 1, 'text': text . "\n"}]}}}
  call ovannotate#fix#set([{'file': expand('%:p'), 'path': 'k.c', 'line': 6, 'end_line': 9,
        \ 'hints': [Hint(6, '// shared'), Hint(7, '// shared'), Hint(8, '// other')]}])
  7
  2OvannotateFix
  call assert_equal('// other', getline(6))
endfunction

if has('nvim')
  function! Test_neovim_applies_the_code_action() abort
    call s:open('interchange', "\r")
    let client = v:lua.vim.lsp.start_client({'name': 'ovannotate', 'cmd': [$OVANNOTATE, 'lsp'],
          \ 'root_dir': getcwd(), 'init_options': {'reports': ['report.txt']}})
    try
      call v:lua.vim.lsp.buf_attach_client(0, client)
      call WaitFor('the marks', {-> !empty(v:lua.vim.diagnostic.get(0))})
      call append(0, '// é 😀')
      12
      lua vim.ui.select = function(items, options, choose)
            \ vim.g.offered = options.format_item(items[1]); choose(items[1]) end
      lua vim.lsp.buf.code_action()
      call WaitFor('the edit', {-> getline(8, 16) ==# s:swapped})
      call assert_match('^Swap the loops over j and k', g:offered)
    finally
      call v:lua.vim.lsp.stop_client(client)
      call WaitFor('the exit', {-> luaeval('vim.lsp.get_client_by_id(_A) == nil', client)})
    endtry
  endfunction
endif
