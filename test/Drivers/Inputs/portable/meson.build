# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
project('portable', 'c', default_options: ['buildtype=release', 'werror=true'])
cc = meson.get_compiler('c')

found = configuration_data()
foreach flag : ['-Wshadow', '-fno-strict-aliasing', '-fstack-protector-strong', '-fno-such-flag']
  found.set10('HAS' + flag.underscorify(), cc.has_argument(flag))
endforeach
foreach flag : ['-Wl,--gc-sections', '-Wl,-z,now', '-Wl,--no-such-flag']
  found.set10('LINKS' + flag.underscorify(), cc.has_link_argument(flag))
endforeach
found.set10('HAS_STDIO', cc.has_header('stdio.h'))
found.set10('HAS_STRDUP', cc.has_function('strdup'))
found.set10('HAS_NOTHING', cc.has_function('no_such_function'))
found.set10('HAS_COLD', cc.has_function_attribute('cold'))
found.set10('HAS_LIBM', cc.find_library('m', required: false).found())
found.set('INT_BYTES', cc.sizeof('int'))
configure_file(output: 'config.h', configuration: found)

tokens = static_library('tokens', 'tokens.c', 'preprocessed.S')
executable('program', 'main.c', link_with: tokens)
