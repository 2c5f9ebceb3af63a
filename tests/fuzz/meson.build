# Each target has its seeds in data/NAME. Without -Dfuzz=true it is a test that replays them.
fuzz_targets = {}
fuzz_targets += {'report': files('fuzz_report.c', 'profile_input.c') + profile_rules}
fuzz_targets += {'experiment': files('fuzz_experiment.c', 'profile_input.c') + profile_rules}
if libdw.found()
  fuzz_targets += {'recording': files('fuzz_recording.c', 'profile_input.c') + profile_rules}
endif
fuzz_targets += {'remarks': files('fuzz_remarks.c')}
outline_input = files('outline_input.c') + outline_rules
fuzz_targets += {'c-outline': files('fuzz_c_outline.c') + outline_input}
fuzz_targets += {'fortran-outline': files('fuzz_fortran_outline.c') + outline_input}
fuzz_targets += {'fortran-loops': files('fuzz_fortran_loops.c') + outline_rules}

foreach name, target_files : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, target_files, dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    test(
      'fuzz-' + name,
      executable('replay-' + name, target_files + files('replay.c'), dependencies: core),
      args: meson.current_source_dir() / 'data' / name,
      suite: 'fuzz',
    )
  endif
endforeach
