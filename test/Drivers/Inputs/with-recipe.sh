# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Usage: with-recipe.sh PACKAGE COMMAND...
# Runs the command with the manual's flags added, and with options that leave a stamp.
set -e
options='--start-no-unused-arguments -Xclang=-mllvm -Xclang=-refold-verify'
options="$options -Xclang=-mllvm -Xclang=-refold-stamp --end-no-unused-arguments"
CFLAGS="$CFLAGS $(pkg-config --cflags "$1") $options"
LDFLAGS="$LDFLAGS $(pkg-config --libs "$1")"
export CFLAGS LDFLAGS
shift
exec "$@"
