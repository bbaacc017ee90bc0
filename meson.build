project('bunkai', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wpointer-arith', '-Wshadow',
    '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    # Tables leave out the members that are zero.
    '-Wno-missing-field-initializers'),
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
libraries = [glib, jansson, cc.find_library('csv'), cc.find_library('m', required: false)]
foreach name : ['flac', 'libarchive', 'libpng', 'libxxhash', 'ogg', 'sndfile', 'soxr', 'vorbis',
                'vorbisenc', 'vorbisfile', 'yaml-0.1', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach

# Sources are found when Meson configures. ./dev does that again whenever the list changes.
generate = find_program('tools/generate.py')
sources = {}
foreach folder : ['src', 'cli', 'tests/api', 'bench/programs']
  sources += {folder: run_command(generate, 'sources', folder, check: true).stdout().split()}
endforeach
resources = run_command(generate, 'resources', check: true).stdout().split()

generated = {}
foreach name, inputs : {'kinds': sources['src'], 'commands': sources['cli'], 'embed': resources}
  generated += {name: custom_target(name, input: inputs, output: name + '.c',
                                    command: [generate, name, '@OUTPUT@', '@INPUT@'])}
endforeach

libbunkai = both_libraries(
  'bunkai', sources['src'], generated['kinds'], generated['embed'],
  c_args: '-DBK_VERSION="@0@"'.format(meson.project_version()),
  include_directories: ['include', 'src'], dependencies: libraries,
  gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true)
install_subdir('include/bunkai', install_dir: get_option('includedir'))
import('pkgconfig').generate(libbunkai, description: 'Takes classic games apart and builds them back')

executable('bunkai', sources['cli'], generated['commands'], include_directories: ['include', 'cli'],
           link_with: libbunkai.get_static_lib(), dependencies: [glib, jansson], install: true)

# One program a file. A line "/* Links: mgba */" names the other libraries that it needs.
if get_option('tests')
  fs = import('fs')
  foreach source : sources['tests/api'] + sources['bench/programs']
    extra = []
    text = fs.read(source).split('/* Links: ')
    if text.length() > 1
      foreach name : text[1].split(' */')[0].split()
        extra += cc.find_library(name)
      endforeach
    endif
    executable(fs.stem(source), source, include_directories: ['include', 'src'],
               link_with: libbunkai.get_static_lib(), dependencies: libraries + extra)
  endforeach
endif
