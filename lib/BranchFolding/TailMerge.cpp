// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds blocks that end alike.
//
//   a: A; X; Y; jmp s          a: A
//   b: X; B; Y; jmp s    =>    t: X; Y; jmp s
//                              b: B; jmp t
//
// Blocks with the same exit form a group. Walking up from their ends, a group
// divides by hash wherever its blocks differ, as a trie of tails would. Merges
// are tried on the way back, longest tails first. Each instruction is looked at
// a bounded number of times, so a group may be of any size.

#include "BranchFolding/Tail.h"
#include "BranchFolding/Twins.h"
#include "Support/StockOptions.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// How many shorter tails are tried when a block cannot be cut at the longest.
static constexpr unsigned MaxRetreat = 16;
/// How far above a cut the rest of an epilogue is looked for.
static constexpr unsigned EpilogueReach = 16;
/// LoongArch builds a far address in four adjacent instructions.
static constexpr unsigned LongestFixedSequence = 4;
/// How many kinds of instruction that share a hash are told apart.
static constexpr unsigned MaxKindsPerHash = 4;

/// Bounds on the search for a renaming: tail length, and instructions to match.
static constexpr unsigned MaxRenamedDepth = 32, MaxModels = 8;

namespace {

using Tails = SmallVector<Tail *, 4>;

/// An instruction that a tail could go on with.
struct Offer {
  uint64_t Hash;
  unsigned Member;
  unsigned Rank; ///< 0 for the instruction that is already in place.
  MachineInstr *MI;
};

/// A block, and where it goes.
struct Candidate {
  Block *Meeting;
  /// The other target of a conditional branch, or -1.
  int Second;
  int Scope;
  int Number;

  auto exit() const { return std::tie(Meeting, Second, Scope); }
  bool operator==(const Candidate &Other) const {
    return Number == Other.Number;
  }
  bool operator<(const Candidate &Other) const {
    return std::tie(Second, Scope, Number) <
           std::tie(Other.Second, Other.Scope, Other.Number);
  }
};

class TailMerger {
public:
  explicit TailMerger(Folder &F) : F(F) {}
  bool run();

private:
  void mergeGroup(ArrayRef<Block *> Group);
  void explore(ArrayRef<Tail *> Members, unsigned Length);
  bool mayContinue(const Tail &A, const MachineInstr &NextOfA, const Tail &B,
                   const MachineInstr &NextOfB, unsigned Length) const;
  bool extendAll(ArrayRef<Tail *> Members, unsigned Length) const;
  SmallVector<Tails, 2> divide(ArrayRef<Tail *> Members, unsigned Length) const;
  void renameToAgree(ArrayRef<Tail *> Members, unsigned Length) const;
  bool mayCut(const Tail &T, unsigned Length) const;
  bool mayJoin(const Tail &A, const Tail &B, unsigned Length);
  bool mergeAt(ArrayRef<Tail *> Members, unsigned Length);

  Folder &F;
  bool Changed = false;
};

} // namespace

bool TailMerger::mayContinue(const Tail &A, const MachineInstr &NextOfA,
                             const Tail &B, const MachineInstr &NextOfB,
                             unsigned Length) const {
  if (!areTwins(NextOfA, NextOfB))
    return false;
  // Legality: gathering would part it from its unwind directives.
  if (!(A.isContiguous(Length) && B.isContiguous(Length)) &&
      F.Moves.isBarrier(NextOfA))
    return false;
  // Legality (true): one path's unwind directives would be lost.
  return sameDirectives(A.directivesAhead(), B.directivesAhead());
}

/// Takes the next instruction of every member, if they all agree.
bool TailMerger::extendAll(ArrayRef<Tail *> Members, unsigned Length) const {
  const Tail &First = *Members.front();
  if (!First.next() || !all_of(Members.drop_front(), [&](const Tail *T) {
        return T->next() &&
               mayContinue(First, *First.next(), *T, *T->next(), Length);
      }))
    return false;
  for (Tail *T : Members)
    T->take(*T->next());
  return true;
}

/// Brings members' next instructions into line with an earlier member's.
void TailMerger::renameToAgree(ArrayRef<Tail *> Members,
                               unsigned Length) const {
  // Expanding pseudo-instructions forgets which operands are renamable.
  if (F.afterPlacement() || Length > MaxRenamedDepth ||
      !F.Graph.tracksLiveness() || !F.Gate.enabled(Rule::RenameToMatch))
    return;
  SmallVector<std::pair<Tail *, bool>, MaxModels> Models;
  for (Tail *T : Members) {
    // Legality: instructions were let past others under their present names.
    if (!T->next() || !T->isContiguous(Length))
      continue;
    MachineInstr &MI = *T->next();
    auto *Match = find_if(
        Models, [&](auto &M) { return MI.isIdenticalTo(*M.first->next()); });
    if (Match == Models.end())
      Match = find_if(Models, [&](auto &M) {
        auto [Model, Followed] = M;
        return renameToMatch(F, MI, *Model->next()) ||
               (!Followed && renameToMatch(F, *Model->next(), MI));
      });
    if (Match != Models.end())
      Match->second = true;
    else if (Models.size() < MaxModels)
      Models.push_back({T, false});
  }
}

/// Drops most of the offers that only one member makes, which spares sorting
/// them.
static void dropUnmatched(SmallVectorImpl<Offer> &Offers) {
  constexpr unsigned Nobody = ~0U, Several = ~1U;
  unsigned Bits = Log2_64_Ceil(Offers.size() + 1) + 2;
  SmallVector<unsigned, 256> Makers(size_t(1) << Bits, Nobody);
  auto MakerOf = [&](const Offer &O) -> unsigned & {
    return Makers[(O.Hash << 1) >> (64 - Bits)];
  };
  for (const Offer &O : Offers)
    MakerOf(O) =
        MakerOf(O) == Nobody || MakerOf(O) == O.Member ? O.Member : Several;
  Offer *Kept = Offers.begin();
  for (const Offer &O : Offers) {
    *Kept = O;
    Kept += MakerOf(O) == Several;
  }
  Offers.erase(Kept, Offers.end());
}

/// Sorts \p Members by the instruction they go on with, and takes it.
SmallVector<Tails, 2> TailMerger::divide(ArrayRef<Tail *> Members,
                                         unsigned Length) const {
  SmallVector<Offer, 32> Offers;
  SmallVector<MachineInstr *, 8> Nearby;
  bool Reorder = F.Gate.enabled(Rule::SinkByDependence);
  for (auto [Index, T] : enumerate(Members)) {
    Nearby.clear();
    if (Reorder)
      T->nearby(F.Moves, Nearby);
    if (Nearby.empty() && T->next())
      Nearby.push_back(T->next());
    for (auto [Rank, MI] : enumerate(Nearby))
      Offers.push_back({twinHash(*MI), unsigned(Index), unsigned(Rank), MI});
  }
  dropUnmatched(Offers);
  if (Offers.empty())
    return {};
  sort(Offers, [](const Offer &A, const Offer &B) {
    return std::tie(A.Hash, A.Member, A.Rank) <
           std::tie(B.Hash, B.Member, B.Rank);
  });

  SmallVector<SmallVector<Offer, 4>, 4> Kinds;
  for (Offer *First = Offers.begin(), *Last; First != Offers.end();
       First = Last) {
    Last = std::find_if(First, Offers.end(),
                        [&](const Offer &O) { return O.Hash != First->Hash; });
    if (First->Member == std::prev(Last)->Member)
      continue;
    size_t Known = Kinds.size();
    for (const Offer &O : make_range(First, Last)) {
      if (O.Rank && !Members[O.Member]->canSink(F.Moves, *O.MI))
        continue;
      auto *Kind =
          std::find_if(Kinds.begin() + Known, Kinds.end(), [&](auto &K) {
            return mayContinue(*Members[K[0].Member], *K[0].MI,
                               *Members[O.Member], *O.MI, Length);
          });
      if (Kind != Kinds.end() && Kind->back().Member != O.Member)
        Kind->push_back(O);
      else if (Kind == Kinds.end() && Kinds.size() - Known < MaxKindsPerHash &&
               !O.MI->getFlag(MachineInstr::NoMerge))
        Kinds.push_back({O});
    }
  }

  // The widest agreement goes first, then the one that moves the least. Hashes
  // hold addresses, so they must not decide.
  auto Priority = [](ArrayRef<Offer> K) {
    return std::make_tuple(-int(K.size()), K[0].Rank + K.back().Rank,
                           K[0].Member, K[0].Rank);
  };
  erase_if(Kinds, [](const auto &K) { return K.size() < 2; });
  sort(Kinds,
       [&](const auto &A, const auto &B) { return Priority(A) < Priority(B); });
  SmallVector<Tails, 2> Classes;
  SmallBitVector Placed(Members.size());
  for (auto &Kind : Kinds) {
    erase_if(Kind, [&](const Offer &O) { return Placed[O.Member]; });
    if (Kind.size() < 2)
      continue;
    Tails &Class = Classes.emplace_back();
    for (const Offer &O : Kind) {
      Placed.set(O.Member);
      Members[O.Member]->take(*O.MI);
      Class.push_back(Members[O.Member]);
    }
  }
  return Classes;
}

static bool isEpilogue(const MachineInstr *MI) {
  return MI->getFlag(MachineInstr::FrameDestroy);
}

bool TailMerger::mayCut(const Tail &T, unsigned Length) const {
  Block &B = T.block();
  Block::iterator At = T.boundary(Length);
  // Legality: the target forbids it, as inside an IT block.
  if (At != B.end() && !F.TII.isLegalToSplitMBBAt(B, At))
    return false;

  bool AfterEpilogueStart = false;
  unsigned Seen = 0;
  for (const MachineInstr &MI : reverse(make_range(B.begin(), At))) {
    if (dependsOnDebugInfo(MI))
      continue;
    // Legality: the head would end twice.
    if (MI.isTerminator())
      return false;
    // Legality: it may begin a sequence that the linker needs in one piece.
    if (Seen < LongestFixedSequence - 1 && At != B.end() &&
        !compat::targetLetsMove(F.TII, MI, F.MF))
      return false;
    AfterEpilogueStart |= isEpilogue(&MI);
    if (++Seen == EpilogueReach)
      break;
  }
  if (!AfterEpilogueStart)
    return true;
  // Legality: the pass that repairs unwind state after layout takes each
  // epilogue to lie within one block.
  if (F.MF.getTarget().Options.EnableCFIFixup &&
      any_of(T.taken(Length), isEpilogue))
    return false;
  // On 32-bit Windows, hasWinCFI() depends on -g.
  const Triple &Target = F.MF.getTarget().getTargetTriple();
  // Legality: Windows fixes an epilogue's form, and an x86 epilogue that ends
  // in a return never says that the saved registers are back.
  if (Target.isOSWindows() || F.MF.hasWinCFI() ||
      (Target.isX86() && !F.MF.getFrameInfo().getCalleeSavedInfo().empty()))
    return false;
  return true;
}

static SmallVector<MachineInstr *, 4> directivesLeading(const Tail &T,
                                                        unsigned Length) {
  if (!T.isContiguous(Length))
    return {};
  return leadingDirectives(T.block(), T.boundary(Length));
}

bool TailMerger::mayJoin(const Tail &A, const Tail &B, unsigned Length) {
  // Legality: the kept copy's directives would run on both paths.
  if (!sameDirectives(directivesLeading(A, Length),
                      directivesLeading(B, Length)))
    return false;
  // Equal code that reaches one successor, or returns, began at equal depths.
  if (!A.block().succ_empty() || A.block().isReturnBlock())
    return true;
  std::optional<FrameState> State = F.Frames.atEnd(A.block());
  // Legality (true): one address has one stack depth in the unwind table.
  return State && State == F.Frames.atEnd(B.block());
}

/// Returns whether every member could be cut at \p Length.
bool TailMerger::mergeAt(ArrayRef<Tail *> Members, unsigned Length) {
  bool AllCut = true;
  SmallVector<Tails, 2> Joinable;
  for (Tail *T : Members) {
    if (T->Dropped)
      continue;
    if (!mayCut(*T, Length)) {
      AllCut = false;
      continue;
    }
    auto *Set = find_if(Joinable, [&](const Tails &Others) {
      return mayJoin(*Others.front(), *T, Length);
    });
    if (Set != Joinable.end())
      Set->push_back(T);
    else if (Joinable.size() < MaxRetreat)
      Joinable.push_back({T});
  }
  if (Joinable.size() > 1)
    F.Gate.missed(Rule::MergeTails, Joinable.back().front()->block(),
                  "the copies differ in stack depth or unwind state");

  for (const Tails &Set : Joinable) {
    std::optional<MergePlan> Plan =
        Set.size() > 1 ? planMerge(F, Set, Length) : std::nullopt;
    if (!Plan)
      continue;
    bool Reorders =
        !Plan->Kept->isInOrder(Length) ||
        any_of(Plan->Dropped, [&](Tail *T) { return !T->isInOrder(Length); });
    if (F.Gate.admit(Reorders ? Rule::SinkByDependence : Rule::MergeTails,
                     Plan->Kept->block())) {
      applyMerge(F, *Plan);
      Changed = true;
    }
  }
  return AllCut;
}

/// All of \p Members agree on their last \p Agreed instructions.
void TailMerger::explore(ArrayRef<Tail *> Members, unsigned Agreed) {
  unsigned Length = Agreed;
  SmallVector<Tails, 2> Classes;
  for (;; ++Length) {
    if (extendAll(Members, Length))
      continue;
    renameToAgree(Members, Length);
    Classes = divide(Members, Length);
    if (Classes.size() != 1 || Classes.front().size() != Members.size())
      break;
  }
  for (const Tails &Class : Classes)
    explore(Class, Length + 1);

  // A conditional branch is worth sharing even with nothing ahead of it.
  auto *Live = find_if(Members, [](const Tail *T) { return !T->Dropped; });
  if (Live == Members.end())
    return;
  unsigned Shortest = std::max<unsigned>(
      Agreed, F.Graph[(*Live)->block()].Out.How != Exit::Branch);
  for (unsigned Tries = 0; Length >= Shortest && Tries != MaxRetreat;
       ++Tries, --Length)
    if (mergeAt(Members, Length) || Length == 0)
      break;
}

void TailMerger::mergeGroup(ArrayRef<Block *> Group) {
  static const auto *Cap = stockOption<unsigned>("tail-merge-threshold");
  if (Cap && Cap->getNumOccurrences())
    Group = Group.take_front(*Cap);
  if (Group.size() < 2)
    return;
  SmallVector<Tail, 4> Storage;
  Storage.reserve(Group.size());
  Tails Members;
  for (Block *B : Group)
    Members.push_back(&Storage.emplace_back(*B, F.Graph.bodyEnd(*B)));
  explore(Members, 0);
}

static bool sameDecision(const FlowGraph &Graph, const Exit &A, const Exit &B) {
  // Legality (true): the branches test different things.
  return A.How != Exit::Branch || Graph.polarity(A, B) == (A.Taken == B.Taken);
}

/// Blocks that share an exit meet at the later of its targets.
static Block *meetingPoint(const Exit &E) {
  return E.How == Exit::Branch && E.Other->getNumber() > E.Taken->getNumber()
             ? E.Other
             : E.Taken;
}

/// Lists the blocks that may share a tail with one that changed, by exit.
static SmallVector<Candidate, 64> findCandidates(Folder &F) {
  BitVector Stirred(F.MF.getNumBlockIDs());
  bool LeaverChanged = false;
  F.Graph.forEachBlock(F.Graph.changedLately(), [&](Block &B) {
    const Exit &E = F.Graph[B].Out;
    LeaverChanged |= E.How == Exit::Leave;
    if (Block *To = meetingPoint(E))
      Stirred[To->getNumber()] = To->pred_size() > 1;
  });

  SmallVector<Candidate, 64> Found;
  auto Add = [&](Block &B, Block *Meeting) {
    const Node &N = F.Graph[B];
    const Exit &E = N.Out;
    // Legality: the tail's edges are not all known, or lead back into it.
    if (E.How == Exit::Opaque || N.Irregular || E.leadsTo(&B))
      return;
    Block *Second = E.Taken == Meeting ? E.Other : E.Taken;
    if (meetingPoint(E) == Meeting && (!Second || Second->pred_size() > 1))
      Found.push_back(
          {Meeting, Second ? Second->getNumber() : -1, N.Scope, B.getNumber()});
  };
  auto SortFrom = [&](size_t First) {
    std::sort(Found.begin() + First, Found.end());
    Found.erase(std::unique(Found.begin() + First, Found.end()), Found.end());
  };
  if (LeaverChanged) {
    F.Graph.forEachBlock([&](Block &B) {
      if (F.Graph[B].Out.How == Exit::Leave)
        Add(B, nullptr);
    });
    SortFrom(0);
  }
  F.Graph.forEachBlock(Stirred, [&](Block &Meeting) {
    size_t First = Found.size();
    for (Block *From : Meeting.predecessors())
      Add(*From, &Meeting);
    SortFrom(First);
  });
  return Found;
}

bool TailMerger::run() {
  SmallVector<Candidate, 64> Candidates = findCandidates(F);
  SmallVector<SmallVector<Block *, 8>, 2> Groups;
  for (auto *First = Candidates.begin(), *Last = First;
       First != Candidates.end(); First = Last) {
    bool Stirred = false;
    for (; Last != Candidates.end() && Last->exit() == First->exit(); ++Last)
      Stirred |= F.Graph.changedLately().test(Last->Number);
    if (!Stirred || Last - First < 2)
      continue;
    Groups.clear();
    for (const Candidate &C : make_range(First, Last)) {
      Block *B = F.MF.getBlockNumbered(C.Number);
      auto *Group = find_if(Groups, [&](ArrayRef<Block *> G) {
        return sameDecision(F.Graph, F.Graph[*G.front()].Out, F.Graph[*B].Out);
      });
      if (Group != Groups.end())
        Group->push_back(B);
      else if (Groups.size() < MaxRetreat)
        Groups.push_back({B});
    }
    for (ArrayRef<Block *> Group : Groups)
      mergeGroup(Group);
  }
  return Changed;
}

bool mergeTails(Folder &F) {
  return F.Gate.enabled(Rule::MergeTails) && TailMerger(F).run();
}

} // namespace refold
