# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Usage: follow-manual.sh PREFIX LLVM_MAJOR
# Runs the commands of the installed getting-started page, from the first after installing.
set -e
mkdir reader && cd reader
# shellcheck disable=SC2016
sed -n '/^## Compile something/,/^## Go on/p' "$1/share/doc/refold-$2/getting-started.md" |
  sed -n '/^```sh$/,/^```$/{/^```/!p}' | sed "s/-22\b/-$2/g" > commands.sh
PATH="$1/bin:$PATH" PKG_CONFIG_PATH="$1/share/pkgconfig" sh -e commands.sh
