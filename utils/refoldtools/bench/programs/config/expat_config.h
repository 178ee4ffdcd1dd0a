// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Expat's default features, without a source of entropy. Every target of the
// benchmark is little-endian.
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_NS 1
#define XML_POOR_ENTROPY 1
