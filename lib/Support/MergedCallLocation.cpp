// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/MergedCallLocation.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace refold {

/// Tools that collect sources skip names in angle brackets, like `<built-in>`.
static constexpr StringLiteral MergedFile = "<merged>";

bool isSourceLine(const DILocation *Loc) {
  return Loc && Loc->getLine() && Loc->getFilename() != MergedFile;
}

/// A line table has an MD5 sum for all of its files, or for none.
static DIFile *mergedFileBeside(const DIFile &Other) {
  std::optional<DIFile::ChecksumInfo<StringRef>> Sum;
  if (auto Theirs = Other.getChecksum();
      Theirs && Theirs->Kind == DIFile::CSK_MD5)
    Sum.emplace(DIFile::CSK_MD5, /*Value=*/"d41d8cd98f00b204e9800998ecf8427e");
  return DIFile::get(Other.getContext(), MergedFile, /*Directory=*/"", Sum);
}

DILocation *mergeLocations(DILocation *A, DILocation *B) {
  DILocation *Merged = DILocation::getMergedLocation(A, B);
  // For two files, LLVM takes the line that opens the scope around both.
  if (!A || !B || !Merged || A->getFile() == B->getFile() ||
      A->getInlinedAt() != B->getInlinedAt())
    return Merged;
  return DILocation::get(Merged->getContext(), /*Line=*/0, /*Column=*/0,
                         Merged->getScope(), Merged->getInlinedAt());
}

DILocation *mergeCallLocations(DILocation *A, DILocation *B,
                               DISubprogram *Within) {
  DILocation *Merged = mergeLocations(A, B);
  if (A == B || !Within || !Within->getFile() ||
      (isSourceLine(A) && isSourceLine(B) && isSourceLine(Merged)))
    return Merged;
  LLVMContext &Context = Within->getContext();
  DILocalScope *Scope =
      Merged ? Merged->getScope()->getNonLexicalBlockFileScope() : Within;
  return DILocation::get(
      Context, /*Line=*/1, /*Column=*/0,
      DILexicalBlockFile::get(Context, Scope,
                              mergedFileBeside(*Within->getFile()),
                              /*Discriminator=*/0),
      Merged ? Merged->getInlinedAt() : nullptr);
}

} // namespace refold
