project('bunkai', 'c', version: '0.2.0', license: 'MIT', meson_version: '>= 0.61',
        default_options: ['warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
# Clang builds the fuzzer and the Windows program.
oldest = {'gcc': '16', 'clang': '22'}.get(cc.get_id(), '')
if oldest == '' or cc.version().version_compare('<' + oldest)
  error('bunkai is written in C23, and needs GCC 16 or Clang 22; found', cc.get_id(), cc.version())
endif
# Meson's own c_std option knows c23 only from 1.4, which is newer than Debian's.
add_project_arguments(
  '-std=c23', '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wpointer-arith', '-Wshadow',
    '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    # Tables leave out the members that are zero.
    '-Wno-missing-field-initializers'),
  language: 'c')

manifest = []
if host_machine.system() == 'windows'
  # GCC cannot align the stack for AVX there. The parsers' limits assume Linux's 8 MiB of stack.
  add_project_arguments(cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move'), language: 'c')
  add_project_link_arguments('-Wl,--stack,8388608', language: 'c')
  manifest = import('windows').compile_resources('packaging/windows/bunkai.rc',
                                                 include_directories: 'packaging/windows')
endif

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
libraries = [glib, jansson, cc.find_library('csv'), cc.find_library('Zydis'),
             cc.find_library('m', required: false)]
foreach name : ['flac', 'freetype2', 'libarchive', 'libpng', 'libxxhash', 'ogg', 'sndfile', 'soxr', 'vorbis',
                'vorbisenc', 'vorbisfile', 'yaml-0.1', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach

# Sources are found when Meson configures. ./dev does that again whenever the list changes.
generate = find_program('tools/generate.py')
sources = {}
foreach folder : ['src', 'cli', 'tests/api', 'tests/fuzz', 'bench/programs']
  sources += {folder: run_command(generate, 'sources', folder, check: true).stdout().split()}
endforeach
resources = run_command(generate, 'resources', check: true).stdout().split()

generated = {}
foreach name, inputs : {'kinds': sources['src'], 'commands': sources['cli'], 'embed': resources}
  generated += {name: custom_target(name, input: inputs, output: name + '.c',
                                    command: [generate, name, '@OUTPUT@', '@INPUT@'])}
endforeach

libbunkai = static_library(
  'bunkai', sources['src'], generated['kinds'], generated['embed'],
  c_args: ['-DBK_VERSION="@0@"'.format(meson.project_version()),
           '--embed-dir=' + meson.project_source_root()],
  include_directories: ['include', 'src'], dependencies: libraries, gnu_symbol_visibility: 'hidden')

# The public headers need no other library's, so neither does the pkg-config file.
shared_library('bunkai', link_whole: libbunkai, version: meson.project_version(), install: true)
install_subdir('include/bunkai', install_dir: get_option('includedir'))
import('pkgconfig').generate(name: 'bunkai', libraries: ['-L${libdir}', '-lbunkai'],
                             description: 'Takes classic games apart and builds them back')

# The two programs with a main() of their own keep it out of what the fuzzer links.
mains = ['cli/main.c', 'tests/fuzz/replay.c']
foreach folder : ['cli', 'tests/fuzz']
  others = []
  foreach source : sources[folder]
    others += source in mains ? [] : source
  endforeach
  sources += {folder: others}
endforeach

commands = static_library('commands', sources['cli'], generated['commands'],
                          include_directories: ['include', 'cli'], dependencies: [glib, jansson],
                          link_with: libbunkai)
executable('bunkai', 'cli/main.c', manifest, include_directories: 'include', link_with: commands,
           dependencies: [glib, jansson], install: true)

if not meson.is_cross_build()
  pages = executable('command_pages', 'packaging/command_pages.c', link_with: commands,
                     include_directories: ['include', 'cli'], dependencies: [glib, jansson])
  custom_target(output: 'bunkai.1', command: pages, capture: true, install: true,
                install_dir: get_option('mandir') / 'man1')
  custom_target(input: 'packaging/completion.bash', output: 'bunkai.bash',
                command: [pages, '@INPUT@'], capture: true, install: true,
                install_dir: get_option('datadir') / 'bash-completion/completions')
endif

if get_option('tests') or get_option('fuzz')
  fuzzing = get_option('fuzz')
  executable(fuzzing ? 'fuzz' : 'fuzz_replay', sources['tests/fuzz'],
             fuzzing ? [] : 'tests/fuzz/replay.c', link_args: fuzzing ? '-fsanitize=fuzzer' : [],
             include_directories: ['include', 'src', 'cli'], link_with: commands,
             dependencies: libraries)
endif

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
               link_with: libbunkai, dependencies: libraries + extra)
  endforeach
  executable('rebuild', 'examples/rebuild.c', include_directories: 'include', link_with: libbunkai)
endif
