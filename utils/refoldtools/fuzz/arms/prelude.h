// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The types and helpers that the generated functions use.

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif
typedef float vf __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef u32 vi __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int vs __attribute__((vector_size(VECTOR_BYTES)));
typedef __UINTPTR_TYPE__ uintptr;

// The object at an address that is only promised to have this alignment.
#define AT(type, alignment, address)                                           \
  (*({                                                                         \
    typedef type __attribute__((aligned(alignment), may_alias)) access;        \
    (access *)(address);                                                       \
  }))
#define IN_SPACE(space, address)                                               \
  (*(u32 __attribute__((address_space(space), may_alias)) *)(uintptr)(address))

// A value computed under a floating-point pragma.
#define UNDER(pragma, value)                                                   \
  ({                                                                           \
    __typeof__(value) result;                                                  \
    {                                                                          \
      _Pragma(pragma) result = value;                                          \
    }                                                                          \
    result;                                                                    \
  })

#define INLINE static inline __attribute__((always_inline))
typedef u16 __attribute__((may_alias)) any16;

INLINE u32 exchange_any(u32 *word, any16 *alias, u32 value) {
  u32 before = *alias;
  *word = value;
  return before * 3 + *alias;
}
INLINE u32 exchange_typed(u32 *word, u16 *alias, u32 value) {
  u32 before = *alias;
  *word = value;
  return before * 3 + *alias;
}
INLINE u32 exchange_restrict(u32 *restrict word, any16 *restrict alias,
                             u32 value) {
  u32 before = *alias;
  *word = value;
  return before * 3 + *alias;
}

// Defined here, so that it bears the type hash that KCFI looks for.
static u32 callback(u32 value) { return observe(~value); }
