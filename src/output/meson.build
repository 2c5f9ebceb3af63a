sources += files()
subdir('page')
