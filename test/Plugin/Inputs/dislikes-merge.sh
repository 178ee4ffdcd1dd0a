# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Stands for a build and its test: fails if Refold merged tails in `second`.
llc -load="$1" twins.ll -o /dev/null -pass-remarks-output=remarks.yaml || exit
! tr -d ' \n' < remarks.yaml | grep -q 'PassedPass:refoldName:merge-tails[^!]*Function:second'
