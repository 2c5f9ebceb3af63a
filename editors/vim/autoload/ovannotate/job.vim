" One background job at a time, in Vim or Neovim.

let s:running = {}

" Calls done(status, output, error lines), unless the job is cancelled first.
function! ovannotate#job#start(command, folder, done) abort
  call ovannotate#job#cancel()
  let job = {'done': a:done}
  let s:running = job
  if has('nvim')
    let job.handle = jobstart(a:command, {
          \ 'cwd': a:folder, 'stdout_buffered': 1, 'stderr_buffered': 1,
          \ 'on_exit': function('s:neovim_exited', [job])})
    call chanclose(job.handle, 'stdin')
  else
    " With pipes, Vim may report the exit before the last of the output.
    let job.files = [tempname(), tempname()]
    let job.handle = job_start(a:command, {
          \ 'cwd': a:folder, 'in_io': 'null', 'exit_cb': function('s:vim_exited', [job]),
          \ 'out_io': 'file', 'out_name': job.files[0], 'err_io': 'file', 'err_name': job.files[1]})
  endif
endfunction

function! ovannotate#job#cancel() abort
  let [job, s:running] = [s:running, {}]
  if has_key(job, 'handle')
    call call(has('nvim') ? 'jobstop' : 'job_stop', [job.handle])
  endif
endfunction

function! s:neovim_exited(job, handle, status, event) dict abort
  call s:report(a:job, a:status, get(self, 'stdout', []), get(self, 'stderr', []))
endfunction

function! s:vim_exited(job, handle, status) abort
  let [output, errors] = map(copy(a:job.files), 'readfile(v:val)')
  call map(a:job.files, 'delete(v:val)')
  call s:report(a:job, a:status, output, errors)
endfunction

function! s:report(job, status, output, errors) abort
  if a:job is s:running
    let s:running = {}
    call a:job.done(a:status, join(a:output, "\n"), filter(a:errors, '!empty(v:val)'))
  endif
endfunction
