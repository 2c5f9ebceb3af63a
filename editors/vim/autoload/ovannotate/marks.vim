" Heat signs and end-of-line times. The editor moves a sign with its line. Since it also leaves one
" behind on a line that is not its own, as after :edit!, each mark remembers the text around it.

let s:group = 'ovannotate'
let s:heats = ['cool', 'warm', 'hot', 'hottest']
let s:has_virtual_text = has('nvim') || has('textprop') && has('patch-9.0.0200')
" Vim hands the sign of a deleted line to the next one, but drops the line's text properties.
let s:has_anchors = has('textprop')
let s:namespace = has('nvim') ? nvim_create_namespace('ovannotate-times') : 0
" From a file's real path to its marks.
let s:marks = {}

function! s:define_highlights() abort
  highlight default OvannotateHottest ctermfg=Red guifg=#e8392f cterm=bold gui=bold
  highlight default OvannotateHot ctermfg=Red guifg=#f08019
  highlight default OvannotateWarm ctermfg=DarkYellow guifg=#c09c10
  highlight default OvannotateCool ctermfg=DarkCyan guifg=#6f8daa
endfunction

function! s:highlight(mark) abort
  return 'Ovannotate' . substitute(a:mark.heat, '^.', '\u&', '')
endfunction

function! s:marks_of(buffer) abort
  return get(s:marks, resolve(fnamemodify(bufname(a:buffer), ':p')), [])
endfunction

" Neither layout nor the file's encoding makes a difference.
function! s:code(lines) abort
  return map(a:lines, {_, line -> substitute(line, '[^!-~]', '', 'g')})
endfunction

" A line and the two after it.
function! s:context(buffer, line) abort
  return s:code(getbufline(a:buffer, a:line, a:line + 2))
endfunction

function! s:new_mark(site, lines) abort
  let context = s:code(a:lines[a:site.line - 1 : a:site.line + 1])
  let is_hotspot = a:site.kind !=# 'loop'
  return {'id': a:site.id + 1, 'line': a:site.line, 'context': context,
        \ 'profiled_line': a:site.line, 'profiled': context,
        \ 'label': a:site.label, 'heat': a:site.heat, 'messages': [],
        \ 'sign': !is_hotspot ? '>' : a:site.rank < 100 ? string(a:site.rank) : '#',
        \ 'priority': 10 + index(s:heats, a:site.heat) + 4 * is_hotspot}
endfunction

function! ovannotate#marks#set(sites, findings) abort
  call ovannotate#marks#clear()
  let [marks, texts] = [{}, {}]
  for site in a:sites
    let path = resolve(site.file)
    if !has_key(texts, path)
      let texts[path] = filereadable(path) ? readfile(path) : []
      let s:marks[path] = []
    endif
    let marks[site.id] = s:new_mark(site, texts[path])
    call add(s:marks[path], marks[site.id])
  endfor
  for finding in a:findings
    call add(marks[finding.site].messages, finding.message)
  endfor

  call s:define_highlights()
  augroup ovannotate
    autocmd ColorScheme * call s:define_highlights()
    autocmd BufReadPost * call s:erase(str2nr(expand('<abuf>')))
    autocmd BufReadPost,TextChanged,InsertLeave * call s:draw(str2nr(expand('<abuf>')))
  augroup END
  for buffer in getbufinfo({'bufloaded': 1})
    call s:draw(buffer.bufnr)
  endfor
endfunction

function! ovannotate#marks#clear() abort
  augroup ovannotate
    autocmd!
  augroup END
  for buffer in getbufinfo()
    call s:erase(buffer.bufnr)
  endfor
  let s:marks = {}
endfunction

function! ovannotate#marks#messages_at(line) abort
  let ids = map(sign_getplaced('%', {'group': s:group, 'lnum': a:line})[0].signs, 'v:val.id')
  let messages = []
  for mark in filter(copy(s:marks_of(bufnr('%'))), 'index(ids, v:val.id) >= 0')
    let messages += empty(mark.messages) ? [mark.label] : mark.messages
  endfor
  return messages
endfunction

" The line at which this text stands, if there is just one; else 0.
function! s:only_line(code, context) abort
  let [found, at] = [[], index(a:code, get(a:context, 0))]
  while at >= 0
    if a:code[at : at + 2] ==# a:context
      call add(found, at + 1)
    endif
    let at = index(a:code, a:context[0], at + 1)
  endwhile
  return len(found) == 1 ? found[0] : 0
endfunction

" Where the mark belongs now, or 0. `signed` is its sign's line, or 0.
function! s:locate(buffer, mark, signed, cache) abort
  let line = a:signed ? a:signed : a:mark.line
  let here = s:context(a:buffer, line)
  if here ==# a:mark.context || here ==# a:mark.profiled
    return line
  elseif !a:signed && s:context(a:buffer, a:mark.profiled_line) ==# a:mark.profiled
    return a:mark.profiled_line
  endif
  if !has_key(a:cache, 'code')
    let a:cache.code = s:code(getbufline(a:buffer, 1, '$'))
  endif
  let moved = s:only_line(a:cache.code, a:mark.context)
  let moved = moved ? moved : s:only_line(a:cache.code, a:mark.profiled)
  " An edited header still starts as it did, or has the same lines below it.
  let edited = a:signed && !empty(here)
        \ && (here[0][: 7] ==# a:mark.context[0][: 7] || here[1:] ==# a:mark.context[1:])
  return moved ? moved : edited ? line : 0
endfunction

function! s:is_anchored(buffer, sign) abort
  return !empty(getbufline(a:buffer, a:sign.lnum))
        \ && !empty(filter(prop_list(a:sign.lnum, {'bufnr': a:buffer}),
        \ "get(v:val, 'type', '') ==# 'OvannotateAnchor' && v:val.id == a:sign.id"))
endfunction

function! s:property_type(name, attributes) abort
  if empty(prop_type_get(a:name))
    call prop_type_add(a:name, a:attributes)
  endif
  return a:name
endfunction

function! s:draw(buffer) abort
  let marks = s:marks_of(a:buffer)
  if empty(marks)
    return
  endif
  let [signed, cache] = [{}, {}]
  for sign in sign_getplaced(a:buffer, {'group': s:group})[0].signs
    if !s:has_anchors || s:is_anchored(a:buffer, sign)
      let signed[sign.id] = sign.lnum
    endif
  endfor
  call s:erase(a:buffer)
  for mark in marks
    let line = s:locate(a:buffer, mark, get(signed, mark.id), cache)
    if line
      let [mark.line, mark.context] = [line, s:context(a:buffer, line)]
      call s:draw_mark(a:buffer, mark)
    endif
  endfor
endfunction

function! s:draw_mark(buffer, mark) abort
  let highlight = s:highlight(a:mark)
  call sign_define(highlight . a:mark.sign, {'text': a:mark.sign, 'texthl': highlight})
  call sign_place(a:mark.id, s:group, highlight . a:mark.sign, a:buffer,
        \ {'lnum': a:mark.line, 'priority': a:mark.priority})
  if s:has_anchors
    call prop_add(a:mark.line, 1,
          \ {'bufnr': a:buffer, 'type': s:property_type('OvannotateAnchor', {}), 'id': a:mark.id})
  endif
  if !s:has_virtual_text || !get(g:, 'ovannotate_times', 1)
    return
  elseif has('nvim')
    call nvim_buf_set_extmark(a:buffer, s:namespace, a:mark.line - 1, 0,
          \ {'virt_text': [[' ' . a:mark.label, highlight]]})
  else
    call prop_add(a:mark.line, 0, {'bufnr': a:buffer, 'text': '  ' . a:mark.label,
          \ 'type': s:property_type(highlight, {'highlight': highlight})})
  endif
endfunction

function! s:erase(buffer) abort
  call sign_unplace(s:group, {'buffer': a:buffer})
  if !bufloaded(a:buffer)
    return
  elseif has('nvim')
    call nvim_buf_clear_namespace(a:buffer, s:namespace, 0, -1)
  elseif s:has_anchors
    for type in filter(prop_type_list(), "v:val =~# '^Ovannotate'")
      call prop_remove({'bufnr': a:buffer, 'type': type, 'all': 1})
    endfor
  endif
endfunction
