// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parses an XML document with a DTD, entities and namespaces, fed in pieces.
#include <expat.h>
#include <string.h>

#include "workload.h"

enum { Items = 300, PieceSize = 500 };

static char Document[Items * 256];

static void writeDocument(void) {
  char *End = Document;
  End += sprintf(End, "<?xml version='1.0' encoding='UTF-8'?>\n"
                      "<!DOCTYPE stock [<!ENTITY maker 'Acme &#38;#38; Sons'>\n"
                      "<!ELEMENT stock (item*)>\n"
                      "<!ATTLIST item unit (kg|m) 'kg' id ID #REQUIRED>]>\n"
                      "<stock xmlns='urn:stock' xmlns:p='urn:price'>\n");
  for (int I = 0; I < Items; ++I)
    End += sprintf(End,
                   " <item id='i%d' p:net=\"%u\">\n"
                   "  <name lang='fr'>caf\xc3\xa9 &lt;%d&gt; &maker;</name>\n"
                   "  %s<p:tax rate='&#x32;0'/>\n </item>\n",
                   I, nextRandom(), I,
                   I % 3   ? "<!-- checked -->"
                   : I % 2 ? "<![CDATA[a < b]]>"
                           : "<?audit due?>");
  sprintf(End, "</stock>\n");
}

static void onStart(void *Context, const char *Name, const char **Attributes) {
  mix((unsigned char)*Name);
  for (; *Attributes; ++Attributes)
    mix((unsigned char)**Attributes);
}

static void onEnd(void *Context, const char *Name) { mix(1); }

static void onText(void *Context, const char *Text, int Size) { mix(Size); }

int main(int Count, char **Arguments) {
  writeDocument();
  int Size = (int)strlen(Document);
  for (int Round = atoi(Arguments[1]); Round > 0; --Round) {
    XML_Parser Parser = XML_ParserCreateNS(0, '|');
    // A random salt would make instruction counts vary.
    XML_SetHashSalt(Parser, Round);
    XML_SetElementHandler(Parser, onStart, onEnd);
    XML_SetCharacterDataHandler(Parser, onText);
    for (int Done = 0; Done < Size; Done += PieceSize) {
      int IsLast = Size - Done <= PieceSize;
      REQUIRE(XML_Parse(Parser, Document + Done,
                        IsLast ? Size - Done : PieceSize, IsLast));
    }
    mix(XML_GetCurrentLineNumber(Parser));
    XML_ParserFree(Parser);
  }
  return printChecksum();
}
