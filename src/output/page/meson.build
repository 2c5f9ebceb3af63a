# The page's files become string constants when the project is configured, so that building takes
# nothing but meson and the compiler. Editing one of them configures again.
fs = import('fs')

style_files = files(
  'style/theme.css',
  'style/layout.css',
  'style/overview.css',
  'style/tables.css',
  'style/detail.css',
  'style/listing.css',
  'style/charts.css',
  'style/print.css',
)
# Each comes after those that it imports.
script_files = files(
  'script/model.js',
  'script/address.js',
  'script/format.js',
  'script/dom.js',
  'script/labels.js',
  'script/theme.js',
  'script/table.js',
  'script/hints.js',
  'script/masthead.js',
  'script/overview.js',
  'script/unplaced.js',
  'script/libraries.js',
  'script/time-bar.js',
  'script/threads.js',
  'script/scaling.js',
  'script/runs.js',
  'script/code.js',
  'script/loop-facts.js',
  'script/listing.js',
  'script/detail.js',
  'script/ranking.js',
  'script/main.js',
)

page_style = ''
foreach file : style_files
  page_style += fs.read(file)
endforeach

# An inline module cannot import another, so each is taken from after its last import.
page_script = ''
foreach file : script_files
  page_script += fs.read(file).split('.js\';\n')[-1]
endforeach

page = fs.read('page.html')
page = page.replace('<style></style>', '<style>' + page_style + '</style>')
page = page.replace('"module"></script>', '"module">' + page_script + '</script>')

# The Content-Security-Policy admits these two alone, by their SHA-256. It wants base64, where
# meson gives hexadecimal: three digits of that make two.
base64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'
hex_values = {}
foreach value : range(16)
  hex_values += {'0123456789abcdef'[value]: value}
endforeach
foreach name, content : {'style': page_style, 'script': page_script}
  configure_file(input: 'joined.in', output: name, configuration: {'content': content})
  hex = fs.hash(meson.current_build_dir() / name, 'sha256') + '00'
  hash = ''
  foreach i : range(0, 66, 3)
    bits = hex_values[hex[i]] * 256 + hex_values[hex[i + 1]] * 16 + hex_values[hex[i + 2]]
    hash += base64[bits / 64] + base64[bits % 64]
  endforeach
  page = page.replace('{{' + name + '-hash}}', hash.substring(0, 43) + '=')
endforeach

# As a C string. Two question marks would start a trigraph.
page = page.replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?').replace('\n', '\\n"\n"')
halves = page.split('{{data}}')

sources += files('data.c', 'hints.c', 'page.c', 'sites.c', 'source.c', 'unplaced.c', 'values.c')
sources += configure_file(
  input: 'frame.c.in',
  output: 'frame.c',
  configuration: {'before': halves[0], 'after': halves[1]},
)
