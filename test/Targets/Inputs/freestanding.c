// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Real code that needs no C library: parts of stb_truetype and stb_rect_pack.
typedef __SIZE_TYPE__ size_t;
#define NULL 0

void *allocate(size_t Size);
void release(void *Memory);
void sort(void *Base, size_t Count, size_t Size,
          int (*Compare)(const void *, const void *));

#define STBRP_SORT sort
#define STBRP_ASSERT(X)
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>

#define STBTT_ifloor(X) ((int)__builtin_floor(X))
#define STBTT_iceil(X) ((int)__builtin_ceil(X))
#define STBTT_sqrt __builtin_sqrt
#define STBTT_pow __builtin_pow
#define STBTT_fmod __builtin_fmod
#define STBTT_cos __builtin_cos
#define STBTT_acos __builtin_acos
#define STBTT_fabs __builtin_fabs
#define STBTT_malloc(Size, User) allocate(Size)
#define STBTT_free(Memory, User) release(Memory)
#define STBTT_assert(X)
#define STBTT_strlen __builtin_strlen
#define STBTT_memcpy __builtin_memcpy
#define STBTT_memset __builtin_memset
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

int findGlyph(const stbtt_fontinfo *Font, int Letter) {
  return stbtt_FindGlyphIndex(Font, Letter);
}

void clipEdge(float *Line, int X, stbtt__active_edge *Edge, const float *Box) {
  stbtt__handle_clipped_edge(Line, X, Edge, Box[0], Box[1], Box[2], Box[3]);
}
