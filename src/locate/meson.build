sources += files()
subdir('binary')
