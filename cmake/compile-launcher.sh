#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs a compile command. ccache does not know that REFOLD_OPTIONS changes the result.
if [ -n "$REFOLD_OPTIONS" ]; then
  export CCACHE_NAMESPACE="$CCACHE_NAMESPACE$REFOLD_OPTIONS"
fi
exec "$@"
