// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Builds, prints, parses and converts JSON documents.
#include <nlohmann/json.hpp>

#include "workload.h"

using nlohmann::json;

int main(int, char **Arguments) {
  json Document;
  for (int I = 0; I < 400; ++I)
    Document.push_back({{"id", I * 7919},
                        {"name", "item \"" + std::to_string(I) + "\" \u00e9"},
                        {"price", I / 7.0},
                        {"tags", {I % 2 == 0, nullptr, -I}}});
  for (int Round = 8 * atoi(Arguments[1]); Round > 0; --Round) {
    json Copy = json::from_cbor(json::to_cbor(json::parse(Document.dump(2))));
    std::string Text = Copy.dump();
    mixBytes(Text.data(), Text.size());
    try {
      mix(json::parse(Text.substr(0, 100 + Round)).size());
    } catch (const json::parse_error &Error) {
      mix(Error.byte);
    }
  }
  return printChecksum();
}
