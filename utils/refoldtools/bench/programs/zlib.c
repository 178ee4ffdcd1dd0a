// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Compresses a log at three levels, and expands it again in small pieces.
#include <string.h>
#include <zlib.h>

#include "workload.h"

enum { TextSize = 24000, PieceSize = 700, GzipWindow = 16 + 12 };

static unsigned char Text[TextSize], Packed[TextSize];

static void writeLog(void) {
  static const char *const Words[] = {"sensor ", "ready\n", "voltage=", "low ",
                                      "retry ",  "link ",   "timeout\n"};
  for (size_t Size = 0; Size + 10 < TextSize;) {
    const char *Word = Words[nextRandom() % 7];
    memcpy(Text + Size, Word, strlen(Word));
    Size += strlen(Word);
    Text[Size++] = (unsigned char)('0' + nextRandom() % 10);
  }
}

static unsigned pack(int Level) {
  z_stream Stream = {.next_in = Text,
                     .avail_in = TextSize,
                     .next_out = Packed,
                     .avail_out = TextSize};
  REQUIRE(deflateInit2(&Stream, Level, Z_DEFLATED, GzipWindow, 6,
                       Z_DEFAULT_STRATEGY) == Z_OK);
  REQUIRE(deflate(&Stream, Z_FINISH) == Z_STREAM_END);
  deflateEnd(&Stream);
  mixBytes(Packed, Stream.total_out);
  return Stream.total_out;
}

static void unpack(unsigned Size) {
  z_stream Stream = {.next_in = Packed, .avail_in = Size};
  REQUIRE(inflateInit2(&Stream, GzipWindow) == Z_OK);
  for (int Status = Z_OK; Status != Z_STREAM_END;) {
    unsigned char Piece[PieceSize];
    const unsigned char *Expected = Text + Stream.total_out;
    Stream.next_out = Piece;
    Stream.avail_out = PieceSize;
    Status = inflate(&Stream, Z_NO_FLUSH);
    REQUIRE(Status == Z_OK || Status == Z_STREAM_END);
    REQUIRE(!memcmp(Piece, Expected, PieceSize - Stream.avail_out));
  }
  inflateEnd(&Stream);
}

int main(int Count, char **Arguments) {
  writeLog();
  for (int Round = atoi(Arguments[1]); Round > 0; --Round)
    for (int Level = 1; Level <= 9; Level += 4)
      unpack(pack(Level));
  return printChecksum();
}
