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

#include "BranchFolding/TailMerge/Tail.h"
#include "Machine/InstrEquivalence.h"
#include "Support/StockOptions.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold {

/// How many shorter tails are tried when a block cannot be cut at the longest.
static constexpr unsigned MaxAlternatives = 16;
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
struct TailCandidate {
  uint64_t Hash;
  unsigned Member;
  unsigned Rank; ///< 0 for the instruction that is already in place.
  MachineInstr *MI;
};

/// A block, and where it goes.
struct Predecessor {
  MachineBasicBlock *Successor;
  /// The other target of a conditional branch, or -1.
  int Second;
  int Scope;
  int Number;

  auto exit() const { return std::tie(Successor, Second, Scope); }
  bool operator==(const Predecessor &Other) const {
    return Number == Other.Number;
  }
  bool operator<(const Predecessor &Other) const {
    return std::tie(Second, Scope, Number) <
           std::tie(Other.Second, Other.Scope, Other.Number);
  }
};

class TailMerger {
public:
  explicit TailMerger(FoldingContext &F) : F(F) {}
  bool run();

private:
  void mergeGroup(ArrayRef<MachineBasicBlock *> Group);
  void explore(ArrayRef<Tail *> Members, unsigned Length);
  bool mayContinue(const Tail &A, const MachineInstr &NextOfA, const Tail &B,
                   const MachineInstr &NextOfB, unsigned Length) const;
  bool extendAll(ArrayRef<Tail *> Members, unsigned Length) const;
  SmallVector<Tails, 2> divide(ArrayRef<Tail *> Members, unsigned Length) const;
  void renameToAgree(ArrayRef<Tail *> Members, unsigned Length) const;
  bool mayCut(const Tail &T, unsigned Length) const;
  bool mayJoin(const Tail &A, const Tail &B, unsigned Length);
  bool mergeAt(ArrayRef<Tail *> Members, unsigned Length);

  FoldingContext &F;
  bool Changed = false;
};

} // namespace

bool TailMerger::mayContinue(const Tail &A, const MachineInstr &NextOfA,
                             const Tail &B, const MachineInstr &NextOfB,
                             unsigned Length) const {
  if (!F.mayMerge(NextOfA, NextOfB) ||
      (NextOfA.isInlineAsm() && !F.Gate.enabled(Rule::MergeAssembly)))
    return false;
  if (declineIf(!(A.isContiguous(Length) && B.isContiguous(Length)) &&
                    F.Motion.isBarrier(NextOfA),
                "gathering would part it from its unwind directives"))
    return false;
  return require(sameCFI(A.cfiBefore(), B.cfiBefore()),
                 "one path's unwind directives would be lost");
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
      !F.CFG.tracksLiveness() || !F.Gate.enabled(Rule::RenameToMatch))
    return;
  SmallVector<std::pair<Tail *, bool>, MaxModels> Models;
  for (Tail *T : Members) {
    if (!T->next() ||
        declineIf(
            !T->isContiguous(Length),
            "instructions were let past others under their present names"))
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
static void dropUnmatched(SmallVectorImpl<TailCandidate> &Candidates) {
  constexpr unsigned Nobody = ~0U, Several = ~1U;
  unsigned Bits = Log2_64_Ceil(Candidates.size() + 1) + 2;
  SmallVector<unsigned, 256> Owners(size_t(1) << Bits, Nobody);
  auto OwnerOf = [&](const TailCandidate &O) -> unsigned & {
    return Owners[(O.Hash << 1) >> (64 - Bits)];
  };
  for (const TailCandidate &O : Candidates)
    OwnerOf(O) =
        OwnerOf(O) == Nobody || OwnerOf(O) == O.Member ? O.Member : Several;
  TailCandidate *Kept = Candidates.begin();
  for (const TailCandidate &O : Candidates) {
    *Kept = O;
    Kept += OwnerOf(O) == Several;
  }
  Candidates.erase(Kept, Candidates.end());
}

/// Sorts \p Members by the instruction they go on with, and takes it.
SmallVector<Tails, 2> TailMerger::divide(ArrayRef<Tail *> Members,
                                         unsigned Length) const {
  SmallVector<TailCandidate, 32> Candidates;
  SmallVector<MachineInstr *, 8> Nearby;
  bool Reorder = F.Gate.enabled(Rule::SinkByDependence);
  for (auto [Index, T] : enumerate(Members)) {
    Nearby.clear();
    if (Reorder)
      T->nearby(F.Motion, Nearby);
    if (Nearby.empty() && T->next())
      Nearby.push_back(T->next());
    for (auto [Rank, MI] : enumerate(Nearby))
      Candidates.push_back(
          {equivalenceHash(*MI), unsigned(Index), unsigned(Rank), MI});
  }
  dropUnmatched(Candidates);
  if (Candidates.empty())
    return {};
  sort(Candidates, [](const TailCandidate &A, const TailCandidate &B) {
    return std::tie(A.Hash, A.Member, A.Rank) <
           std::tie(B.Hash, B.Member, B.Rank);
  });

  SmallVector<SmallVector<TailCandidate, 4>, 4> Kinds;
  for (TailCandidate *First = Candidates.begin(), *Last;
       First != Candidates.end(); First = Last) {
    Last = std::find_if(First, Candidates.end(), [&](const TailCandidate &O) {
      return O.Hash != First->Hash;
    });
    if (First->Member == std::prev(Last)->Member)
      continue;
    size_t Known = Kinds.size();
    for (const TailCandidate &O : make_range(First, Last)) {
      if (O.Rank && !Members[O.Member]->canSink(F.Motion, *O.MI))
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
  auto Priority = [](ArrayRef<TailCandidate> K) {
    return std::make_tuple(-int(K.size()), K[0].Rank + K.back().Rank,
                           K[0].Member, K[0].Rank);
  };
  erase_if(Kinds, [](const auto &K) { return K.size() < 2; });
  sort(Kinds,
       [&](const auto &A, const auto &B) { return Priority(A) < Priority(B); });
  SmallVector<Tails, 2> Classes;
  SmallBitVector Placed(Members.size());
  for (auto &Kind : Kinds) {
    erase_if(Kind, [&](const TailCandidate &O) { return Placed[O.Member]; });
    if (Kind.size() < 2)
      continue;
    Tails &Class = Classes.emplace_back();
    for (const TailCandidate &O : Kind) {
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
  MachineBasicBlock &B = T.block();
  MachineBasicBlock::iterator At = T.boundary(Length);
  if (declineIf(At != B.end() && !F.TII.isLegalToSplitMBBAt(B, At),
                "the target forbids it, as inside an IT block"))
    return false;

  bool AfterEpilogueStart = false;
  unsigned Seen = 0;
  for (const MachineInstr &MI : reverse(make_range(B.begin(), At))) {
    if (dependsOnDebugInfo(MI))
      continue;
    if (declineIf(MI.isTerminator(), "the head would end twice"))
      return false;
    if (declineIf(Seen < LongestFixedSequence - 1 && At != B.end() &&
                      !compat::targetLetsMove(F.TII, MI, F.MF),
                  "it may begin a sequence that the linker needs in one piece"))
      return false;
    AfterEpilogueStart |= isEpilogue(&MI);
    if (++Seen == EpilogueReach)
      break;
  }
  if (!AfterEpilogueStart)
    return true;
  if (declineIf(F.MF.getTarget().Options.EnableCFIFixup &&
                    any_of(T.taken(Length), isEpilogue),
                "the pass that repairs unwind state after layout takes each "
                "epilogue to lie within one block"))
    return false;
  // On 32-bit Windows, hasWinCFI() depends on -g.
  const Triple &Target = F.MF.getTarget().getTargetTriple();
  if (declineIf(
          Target.isOSWindows() || F.MF.hasWinCFI() ||
              (Target.isX86() &&
               !F.MF.getFrameInfo().getCalleeSavedInfo().empty()),
          "Windows fixes an epilogue's form, and an x86 epilogue that ends in "
          "a return never says that the saved registers are back"))
    return false;
  return true;
}

static SmallVector<MachineInstr *, 4> directivesLeading(const Tail &T,
                                                        unsigned Length) {
  if (!T.isContiguous(Length))
    return {};
  return leadingCFI(T.block(), T.boundary(Length));
}

bool TailMerger::mayJoin(const Tail &A, const Tail &B, unsigned Length) {
  if (declineIf(
          !sameCFI(directivesLeading(A, Length), directivesLeading(B, Length)),
          "the kept copy's directives would run on both paths"))
    return false;
  // Equal code that reaches one successor, or returns, began at equal depths.
  if (!A.block().succ_empty() || A.block().isReturnBlock())
    return true;
  std::optional<FrameState> State = F.Frames.atEnd(A.block());
  return require(State && State == F.Frames.atEnd(B.block()),
                 "one address has one stack depth in the unwind table");
}

/// Returns whether every member could be cut at \p Length.
bool TailMerger::mergeAt(ArrayRef<Tail *> Members, unsigned Length) {
  bool AllCut = true;
  SmallVector<Tails, 2> Joinable;
  for (Tail *T : Members) {
    if (T->Dropped)
      continue;
    F.Gate.consider(Rule::MergeTails, T->block());
    if (!mayCut(*T, Length)) {
      AllCut = false;
      continue;
    }
    auto *Set = find_if(Joinable, [&](const Tails &Others) {
      return mayJoin(*Others.front(), *T, Length);
    });
    if (Set != Joinable.end())
      Set->push_back(T);
    else if (Joinable.size() < MaxAlternatives)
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
    Rule Why = Reorders ? Rule::SinkByDependence : Rule::MergeTails;
    if (any_of(Plan->Kept->taken(Length),
               std::mem_fn(&MachineInstr::isInlineAsm)))
      Why = Rule::MergeAssembly;
    if (F.Gate.admit(Why, Plan->Kept->block())) {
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
      Agreed, F.CFG[(*Live)->block()].Branch.Kind != BranchKind::Conditional);
  for (unsigned Tries = 0; Length >= Shortest && Tries != MaxAlternatives;
       ++Tries, --Length)
    if (mergeAt(Members, Length) || Length == 0)
      break;
}

void TailMerger::mergeGroup(ArrayRef<MachineBasicBlock *> Group) {
  static const auto *Cap = stockOption<unsigned>("tail-merge-threshold");
  if (Cap && Cap->getNumOccurrences())
    Group = Group.take_front(*Cap);
  if (Group.size() < 2)
    return;
  F.Gate.consider(Rule::MergeTails, *Group.front());
  SmallVector<Tail, 4> Storage;
  Storage.reserve(Group.size());
  Tails Members;
  for (MachineBasicBlock *B : Group)
    Members.push_back(&Storage.emplace_back(*B, F.CFG.bodyEnd(*B)));
  explore(Members, 0);
}

static bool sameDecision(const EditableCFG &CFG, const BranchInfo &A,
                         const BranchInfo &B) {
  return require(A.Kind != BranchKind::Conditional ||
                     CFG.polarity(A, B) == (A.TBB == B.TBB),
                 "the branches test different things");
}

/// Blocks that share an exit meet at the later of its targets.
static MachineBasicBlock *commonSuccessor(const BranchInfo &E) {
  return E.Kind == BranchKind::Conditional &&
                 E.FBB->getNumber() > E.TBB->getNumber()
             ? E.FBB
             : E.TBB;
}

/// Lists the blocks that may share a tail with one that changed, by exit.
static SmallVector<Predecessor, 64> findPredecessors(FoldingContext &F) {
  BitVector Dirty(F.MF.getNumBlockIDs());
  bool ExitChanged = false;
  F.CFG.forEachBlock(F.CFG.changedLately(), [&](MachineBasicBlock &B) {
    const BranchInfo &E = F.CFG[B].Branch;
    ExitChanged |= E.Kind == BranchKind::None;
    if (MachineBasicBlock *To = commonSuccessor(E))
      Dirty[To->getNumber()] = To->pred_size() > 1;
  });

  SmallVector<Predecessor, 64> Found;
  auto Add = [&](MachineBasicBlock &B, MachineBasicBlock *Successor) {
    const BlockInfo &N = F.CFG[B];
    const BranchInfo &E = N.Branch;
    F.Gate.consider(Rule::MergeTails, B);
    if (declineIf(E.Kind == BranchKind::Unanalyzable || N.HasHiddenEdges ||
                      E.leadsTo(&B),
                  "the tail's edges are not all known, or lead back into it"))
      return;
    MachineBasicBlock *Second = E.TBB == Successor ? E.FBB : E.TBB;
    if (commonSuccessor(E) == Successor && (!Second || Second->pred_size() > 1))
      Found.push_back({Successor, Second ? Second->getNumber() : -1, N.Scope,
                       B.getNumber()});
  };
  auto SortFrom = [&](size_t First) {
    std::sort(Found.begin() + First, Found.end());
    Found.erase(std::unique(Found.begin() + First, Found.end()), Found.end());
  };
  if (ExitChanged) {
    F.CFG.forEachBlock([&](MachineBasicBlock &B) {
      if (F.CFG[B].Branch.Kind == BranchKind::None)
        Add(B, nullptr);
    });
    SortFrom(0);
  }
  F.CFG.forEachBlock(Dirty, [&](MachineBasicBlock &Successor) {
    size_t First = Found.size();
    for (MachineBasicBlock *From : Successor.predecessors())
      Add(*From, &Successor);
    SortFrom(First);
  });
  return Found;
}

bool TailMerger::run() {
  SmallVector<Predecessor, 64> Candidates = findPredecessors(F);
  SmallVector<SmallVector<MachineBasicBlock *, 8>, 2> Groups;
  for (auto *First = Candidates.begin(), *Last = First;
       First != Candidates.end(); First = Last) {
    bool Dirty = false;
    for (; Last != Candidates.end() && Last->exit() == First->exit(); ++Last)
      Dirty |= F.CFG.changedLately().test(Last->Number);
    if (!Dirty || Last - First < 2)
      continue;
    Groups.clear();
    for (const Predecessor &C : make_range(First, Last)) {
      MachineBasicBlock *B = F.MF.getBlockNumbered(C.Number);
      auto *Group = find_if(Groups, [&](ArrayRef<MachineBasicBlock *> G) {
        return sameDecision(F.CFG, F.CFG[*G.front()].Branch, F.CFG[*B].Branch);
      });
      if (Group != Groups.end())
        Group->push_back(B);
      else if (Groups.size() < MaxAlternatives)
        Groups.push_back({B});
    }
    for (ArrayRef<MachineBasicBlock *> Group : Groups)
      mergeGroup(Group);
  }
  return Changed;
}

bool mergeTails(FoldingContext &F) {
  return F.Gate.enabled(Rule::MergeTails) && TailMerger(F).run();
}

} // namespace refold
