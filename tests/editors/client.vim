" `ovannotate lsp` through Neovim's own client.
scriptencoding utf-8

function! s:start() abort
  call writefile(readfile('first report.txt'), 'report.txt')
  call Edit(g:relax)
  let s:client = v:lua.vim.lsp.start_client({'name': 'ovannotate', 'cmd': [$OVANNOTATE, 'lsp'],
        \ 'root_dir': getcwd(), 'init_options': {'reports': ['report.txt']}})
  call v:lua.vim.lsp.buf_attach_client(0, s:client)
  call s:await(g:relax, '^4:1 #1 parallel region in relax: 8.00 s')
endfunction

function! TearDown() abort
  call v:lua.vim.lsp.stop_client(s:client)
  call WaitFor('the exit', {-> luaeval('vim.lsp.get_client_by_id(_A) == nil', s:client)})
endfunction

" Lines and byte columns from 1.
function! s:diagnostics(path) abort
  let items = v:lua.vim.diagnostic.get(bufadd(fnamemodify(a:path, ':p')))
  return map(items, {_, item -> printf('%d:%d %s', item.lnum + 1, item.col + 1, item.message)})
endfunction

function! s:await(path, pattern) abort
  call WaitFor(a:pattern, {-> match(s:diagnostics(a:path), a:pattern) >= 0})
endfunction

function! s:ask(method, params) abort
  let params = extend({'textDocument': {'uri': v:lua.vim.uri_from_bufnr(0)}}, a:params)
  return luaeval('vim.lsp.buf_request_sync(0, _A[1], _A[2], 60000)[_A[3]].result',
        \ [a:method, params, s:client])
endfunction

function! Test_diagnostics_land_behind_tabs_and_accents() abort
  call s:start()
  call s:await(g:relax, '^5:15 .*loop of #1: 7.00 s')
  call s:await(g:total, '^4:5 #2 parallel region in total')
endfunction

function! Test_hover_and_inlay_hints() abort
  call s:start()
  let hover = s:ask('textDocument/hover', {'position': {'line': 3, 'character': 3}})
  call assert_match('#1 parallel region in relax.*8.00 s.*imbalance', hover.contents.value)
  let hints = s:ask('textDocument/inlayHint',
        \ {'range': {'start': {'line': 0, 'character': 0}, 'end': {'line': 6, 'character': 0}}})
  call assert_equal(['#1 8.00 s, 80.0%', '7.00 s, 70.0%'], map(hints, 'v:val.label'))
endfunction

function! Test_symbols_fill_the_quickfix_list_in_rank_order() abort
  call s:start()
  lua vim.lsp.buf.workspace_symbol('#')
  call WaitFor('the list', {-> !empty(getqflist())})
  call assert_equal(['#1', '#2', '#3'], map(getqflist(), "matchstr(v:val.text, '#\\d')"))
  cc 2
  call assert_equal([g:total, 4, 5], [expand('%:.'), line('.'), col('.')])
endfunction

function! Test_marks_follow_edits_and_a_new_report() abort
  call s:start()
  execute "normal! ggO// é\<Esc>"
  call s:await(g:relax, '^5:1 #1 ')
  execute "normal! 6G0f😀i😀\<Esc>"
  call s:await(g:relax, '^6:19 [^(]*loop of #1')
  normal! 7Gf+r-
  call s:await(g:relax, '^5:1 (before your edit) #1 ')
  call writefile(readfile('second.txt'), 'report.txt')
  call s:await(g:total, '^4:5 #1 parallel region in total: 4.55 s')
  call WaitFor('no marks', {-> empty(s:diagnostics(g:relax))})
endfunction

function! Test_works_beside_clangd() abort
  call s:start()
  let clangd = v:lua.vim.lsp.start_client({'name': 'clangd', 'root_dir': getcwd(),
        \ 'cmd': ['clangd', '--background-index=false']})
  try
    call v:lua.vim.lsp.buf_attach_client(0, clangd)
    call append(0, '/* 😀 */ int broken = undeclared;')
    call s:await(g:relax, '^1:\d\+ Use of undeclared identifier')
    call s:await(g:relax, '^6:15 .*loop of #1: 7.00 s')
    " A name's hover is left to clangd, and the header's is ours.
    let at_name = {'textDocument': {'uri': v:lua.vim.uri_from_bufnr(0)},
          \ 'position': {'line': 6, 'character': 2}}
    call assert_match('double \*', luaeval(
          \ 'vim.lsp.buf_request_sync(0, "textDocument/hover", _A[1], 60000)[_A[2]].result.contents.value',
          \ [at_name, clangd]))
    call assert_equal(v:null, s:ask('textDocument/hover', at_name))
    call assert_match('#1 parallel region',
          \ s:ask('textDocument/hover', {'position': {'line': 4, 'character': 3}}).contents.value)
  finally
    call v:lua.vim.lsp.stop_client(clangd)
    call WaitFor('the exit of clangd', {-> luaeval('vim.lsp.get_client_by_id(_A) == nil', clangd)})
  endtry
endfunction
