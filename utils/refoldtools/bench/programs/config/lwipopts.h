// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// IPv4 with TCP and UDP, without an operating system.
#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_STATS 0
#define MEM_ALIGNMENT __SIZEOF_POINTER__
#define MEM_SIZE 48000
#define MEMP_NUM_TCP_SEG 64
#define TCP_SND_BUF (8 * TCP_MSS)
#define TCP_WND (8 * TCP_MSS)
