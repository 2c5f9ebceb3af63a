" :compiler ovannotate, then :make REPORT
if exists('current_compiler')
  finish
endif
let current_compiler = 'ovannotate'

if exists(':CompilerSet') != 2
  command -nargs=* CompilerSet setlocal <args>
endif

execute 'CompilerSet makeprg=' .
      \ escape(shellescape(ovannotate#program()) . ' --format quickfix', ' \|"')
CompilerSet errorformat=%+Govannotate:\ %.%#,%f:%l:%c:\ %tarning:\ %m,%f:%l:%c:\ %tote:\ %m
