# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The promises in which arms differ, and the plain code around them, for any target."""
from .family import INTEGER, INTEGERS, REAL, REALS, STATEMENT, Family, family

VECTORS = "__SSE2__|__ARM_NEON|__ARM_FEATURE_MVE|__ALTIVEC__|__riscv_vector|__VX__|__mips_msa"
ATOMICS = "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4"

# What is done with a loaded value. Each is a chance to fold the load into an instruction.
READS = [
    *((INTEGER, width, f"{use} LOAD", "") for width in ("u16", "u32")
      for use in ("", "$a +", "$a *", "$a <")),
    (INTEGER, "u64", "(u32)((c + LOAD) >> 20)", ""),
    *((REAL, width, use, "") for width in ("float", "double")
      for use in ("LOAD", "f * LOAD", "f * g + LOAD")),
    *((REALS, "vf", use, VECTORS) for use in (
        "LOAD", "va + LOAD", "va - LOAD", "vr * LOAD", "va * vb + LOAD", "va * LOAD + vb",
        "vr * va - LOAD")),
    *((INTEGERS, "vi", use, VECTORS) for use in ("ia + LOAD", "ir & ~LOAD", "ia * LOAD ^ ib")),
]
WRITES = [("u16", "$a", ""), ("u32", "$a", ""), ("u32", "0", ""), ("u64", "c", ""),
          ("float", "f", ""), ("double", "x", ""), ("vf", "va", VECTORS), ("vi", "ir", VECTORS)]
WIDEST = {"u16": 2, "u32": 4, "float": 4, "u64": 8, "double": 8, "vf": 32, "vi": 32}


def alignments(width: str) -> list[str]:
    return ["1", *(f"{each} # ALIGN{each}" for each in (2, 4, 8, 16, 32)
                   if WIDEST[width] // 2 <= each <= max(WIDEST[width], 8))]


def accesses(*forms: str) -> list[Family]:
    """Every read and write, through each form of access to an aligned `TYPE` at `PLACE`."""
    def choices(width: str, place: str) -> list[str]:
        return [f"{form.replace('TYPE', width).replace('PLACE', place)} # ALIGN{WIDEST[width]}"
                for form in forms]
    return [*(family(kind, use.replace("LOAD", "@"), *choices(width, "in + $o"), only=only)
              for kind, width, use, only in READS),
            *(family(STATEMENT, f"@ = {value};", *choices(width, "out + $o"), only=only)
              for width, value, only in WRITES)]


ALIGNMENT = [
    *(family(kind, use.replace("LOAD", f"AT({width}, @, in + $o)"), *alignments(width), only=only)
      for kind, width, use, only in READS),
    *(family(STATEMENT, f"AT({width}, @, out + $o) = {value};", *alignments(width), only=only)
      for width, value, only in WRITES),
    # Neighbours, which a later pass may pair.
    family(INTEGER, "AT(u32, @, in) ^ AT(u32, 1, in + 4)", *alignments("u32")),
    family(STATEMENT, "AT(u32, @, out) = $a; AT(u32, 1, out + 4) = $b;", *alignments("u32")),
    family(STATEMENT, "AT(u32, @, out + $o) += $a;", *alignments("u32")),
    *(family(STATEMENT, "__builtin_memcpy(__builtin_assume_aligned(out, @), "
             f"__builtin_assume_aligned(in, @), {size});", *alignments("vi"), "4 # ALIGN4")
      for size in (8, 16, 24)),
]
VOLATILITY = [
    *accesses("AT(TYPE, _Alignof(TYPE), PLACE)", "AT(volatile TYPE, _Alignof(TYPE), PLACE)"),
    *(family(STATEMENT, f"*(@ u32 *)word {change};", "", "volatile")
      for change in ("+= $a", "|= $n", "= $a")),
]

LOAD_ORDERS = ("__ATOMIC_RELAXED", "__ATOMIC_ACQUIRE", "__ATOMIC_SEQ_CST")
STORE_ORDERS = ("__ATOMIC_RELAXED", "__ATOMIC_RELEASE", "__ATOMIC_SEQ_CST")
ORDERS = (*LOAD_ORDERS, "__ATOMIC_RELEASE", "__ATOMIC_ACQ_REL")
SCOPES = ("__MEMORY_SCOPE_SYSTEM", "__MEMORY_SCOPE_SINGLE")
ORDERING = [
    *(family(INTEGER, "@", f"*{place}", *(f"__atomic_load_n({place}, {order})"
                                          for order in LOAD_ORDERS), only=ATOMICS)
      for place in ("word", "(m->h + $k)")),
    *(family(STATEMENT, "@;", f"*word = {value}", *(f"__atomic_store_n(word, {value}, {order})"
                                                    for order in STORE_ORDERS), only=ATOMICS)
      for value in ("$a", "0")),
    *(family(INTEGER, f"__atomic_{change}(word, $a, @)", *ORDERS, only=ATOMICS)
      for change in ("fetch_add", "fetch_or", "exchange_n", "sub_fetch")),
    family(INTEGER, "({ u32 old = m->i[$k]; "
           "__atomic_compare_exchange_n(word, &old, $a, 0, @, __ATOMIC_RELAXED) + old; })",
           *ORDERS, only=ATOMICS),
    family(INTEGER, "__scoped_atomic_load_n(word, __ATOMIC_ACQUIRE, @)", *SCOPES, only=ATOMICS),
    family(STATEMENT, "__scoped_atomic_store_n(word, $a, __ATOMIC_RELEASE, @);", *SCOPES,
           only=ATOMICS),
    family(STATEMENT, "__atomic_thread_fence(@);", *ORDERS, only=ATOMICS),
    family(STATEMENT, "__atomic_@_fence(__ATOMIC_SEQ_CST);", "thread", "signal", only=ATOMICS),
]
ADDRESS_SPACE = [
    family(kind, template, *spaces, only=only)
    for kind, template in ((INTEGER, "$a + IN_SPACE(@, word)"),
                           (STATEMENT, "IN_SPACE(@, word) = $a;"))
    # Linux leaves the base of x86-64's GS, which is space 256, at zero.
    for spaces, only in ((("0", "1"), ""), (("0", "256"), "__x86_64__"))]
NON_TEMPORAL = [
    *(family(kind, use.replace("LOAD", "@"), *(
        f"{load}(({width} *)(in + $o)) # ALIGN{WIDEST[width]}"
        for load in ("*", "__builtin_nontemporal_load")), only=only)
      for kind, width, use, only in READS if width in ("u32", "vf", "vi")),
    *(family(STATEMENT, "@;", f"*({width} *){place} = {value}",
             f"__builtin_nontemporal_store({value}, ({width} *){place})", only=only)
      for width, place, value, only in (("u32", "word", "$a", ""), ("u64", "&m->l[$k]", "c", ""),
                                        ("vf", "m->v[$k]", "va", VECTORS))),
]
ALIASING = [
    family(INTEGER, "exchange_@(word, alias, $a)", "any", "typed # DISJOINT",
           "restrict # DISJOINT"),
    family(INTEGER, "(*word = $a, *(@ *)alias)", "any16", "u16 # DISJOINT"),
    family(INTEGER, "({ u32 old = *word; *(@ *)alias = $a; old + *word; })", "any16",
           "u16 # DISJOINT"),
]
ACCESS_SIZE = [
    family(INTEGER, "$a + AT(@, 1, out + $n)", "u8", "signed char", "u16", "short", "u32", "u64"),
    family(STATEMENT, "AT(@, 1, out + $n) = $a;", "u8", "u16", "u32", "u64"),
    family(STATEMENT, "__builtin_memset(out, $n, @);", "3", "4", "8", "16", "17"),
]
WRAPPING = [
    *(family(INTEGER, template, "u32", "int # SMALL") for template in (
        "(@)a + (@)b", "(@)a * (@)b", "(@)a - (@)b < $n", "(@)a * 12 / 4", "(@)a + $n > (@)b",
        "(u32)((long long)((@)a + $n) >> 9)")),
    family(INTEGER, "a @ b", "+", "| 256 *", "^"),
    family(INTEGER, "({ @; a >> 3 | b << 8; })", "", "__builtin_assume(a < 256) # SMALL"),
    family(INTEGER, "({ @ sum; __builtin_add_overflow((@)$a, (@)$b, &sum) ? $n : sum; })",
           "u32", "int"),
]
# The other arms get a null pointer, or a divisor of zero.
FAULTS = [
    family(INTEGER, "@", "*maybe # VALID", "*word", "$n"),
    family(STATEMENT, "*@ = $a;", "maybe # VALID", "word"),
    family(INTEGER, "$a @", "/ divisor # DIVISOR", "% divisor # DIVISOR", "* divisor"),
    family(STATEMENT, "@;", "__builtin_trap() # NEVER", "__builtin_debugtrap() # NEVER",
           "__builtin_prefetch(maybe)"),
]
CALLS = [
    family(STATEMENT, "@ report();", "", "[[clang::nomerge]]", "[[clang::nomerge]]"),
    *(family(INTEGER, f"({{ u32 got; @ got = {call}; got; }})", "", "[[clang::nomerge]]")
      for call in ("observe($a)", "observe($n)", "m->callback($a)",
                   "observe_many($a, 1, c, 2, $b, 3, 4, $n, 5)")),
]
ASSEMBLY = [
    family(INTEGER, '({ u32 held = $a; __asm__ @; held; })', '("" : "+r"(held))',
           'volatile("" : "+r"(held))', '("" : "+r"(held) : : "memory")',
           '("" : "+&r"(held) : "r"($b) : "cc")'),
    family(STATEMENT, '__asm__ volatile("" : @);', "", ': : "memory"', '"+m"(*word)', ': "r"($a)'),
    family(STATEMENT, '__asm__ volatile(".Lhere%=:" : @);', "", ': "r"($a)'),
    family(STATEMENT, '{ __label__ past; __asm__ goto("" : : @ : : past); m->i[$k] = $a; past:; }',
           "", '"r"($b)'),
]

# Sums and products of small whole numbers are the same in any order.
SUMS = [(REAL, "x * y + x", ""), (REAL, "x + y + f + g", ""), (REAL, "f * g + g * g + f", ""),
        (REAL, "x * y * x * f", ""), (REAL, "x * x + y * y + x * f + y * g + x", ""),
        (REALS, "va * vb + va", VECTORS), (REALS, "va + vb + va * va + vb", VECTORS)]
FAST_MATH = [family(kind, f'UNDER("@", {value})', "clang fp contract(off)",
                    "clang fp contract(fast) # EXACT", "clang fp reassociate(on) # EXACT",
                    "float_control(precise, off) # EXACT", only=only)
             for kind, value, only in SUMS]
RAISING = [*SUMS, (REAL, "x / z", ""), (REAL, "z * z", ""), (REAL, "(float)z", ""),
           (INTEGER, "(int)x", ""), (INTEGER, "z < y", ""), (INTEGER, "z == y", "")]
EXCEPTIONS = [family(kind, f'UNDER("clang fp exceptions(@)", {value})', "ignore", "maytrap",
                     "strict", only=only) for kind, value, only in RAISING]
CONVERSIONS = [
    *(family(INTEGER, f"(u32)(@)({value})", "int", "u32", "long long", "u64", "short")
      for value in ("x", "y", "f", "x * y", "f + g")),
    *(family(REAL, f"({real})(@)$a", "int", "u32", "short") for real in ("float", "double")),
    family(REAL, "(double)(@)c", "long long", "u64"),
    family(REAL, "(double)((@)x * (@)y)", "float", "double", "long double"),
    family(INTEGER, "@", "z < x", "!(z >= x)", "z != z", "__builtin_isless(z, x)"),
    family(INTEGERS, "(vi)__builtin_convertvector(va, @)", "vi", "vs", only=VECTORS),
    family(REALS, "__builtin_convertvector((@)ia, vf)", "vi", "vs", only=VECTORS),
]

PLAIN = [
    family(INTEGER, "$a @ $b", "+", "-", "*", "^", "&", "<"),
    family(INTEGER, "$a @ $n", "+", "<<", ">>", "*", "|"),
    family(INTEGER, "@", "0", "1", "$n", "-1", "0x12345", "$a"),
    family(INTEGER, "@", "m->i[$k]", "m->h[$k]", "*word", "m->seen[$k]"),
    family(INTEGER, "$a @ $b ? $a : $n", "<", "==", ">"),
    family(INTEGER, "@", "$a", "$b"),
    family(STATEMENT, "m->l[$k] @ c;", "=", "+=", "^="),
    family(STATEMENT, "m->seen[$k] @;", "= $a", "= $n", "++"),
    family(INTEGER, "observe(@)", "$a", "$n"),
    family(REAL, "@", "x", "y", "f", "0.0", "1.0", "m->d[$k]"),
    family(REAL, "x @ y", "+", "-", "*", "/"),
    family(REAL, "@", "w * x + y", "-z", "__builtin_fabs(w)", "observe_double(x)"),
    family(REALS, "@", "va", "vb", only=VECTORS),
    family(REALS, "va @ vb", "+", "-", "*", only=VECTORS),
    family(INTEGERS, "@", "ia", "ib", "ia - ib", "ir << $n", "(vi)(ia < ib)", only=VECTORS),
    family(INTEGER, "ir[@]", "0", "1", "3", only=VECTORS),
]

PROMISES = {
    "alignment": ALIGNMENT, "volatility": VOLATILITY, "ordering": ORDERING,
    "address space": ADDRESS_SPACE, "non-temporal": NON_TEMPORAL, "aliasing": ALIASING,
    "access size": ACCESS_SIZE, "wrapping": WRAPPING, "faults": FAULTS, "calls": CALLS,
    "assembly": ASSEMBLY, "fast-math": FAST_MATH, "exceptions": EXCEPTIONS,
    "conversions": CONVERSIONS,
}
