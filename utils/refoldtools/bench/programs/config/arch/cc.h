// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What lwIP asks of a port. Its defaults suit every target.
#define LWIP_NO_UNISTD_H 1
#define LWIP_NOASSERT
