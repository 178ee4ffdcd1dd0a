# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Intrinsics and inline assembly of single targets.

An instruction that is privileged, traps or gives a different answer each time is in an arm that
never runs.
"""
from .family import INTEGER, REAL, REALS, STATEMENT, Family, Kind, family

X86 = "__x86_64__|__i386__"
ARM_A = "__arm__ __ARM_ARCH_ISA_ARM"
ARM_M = "__arm__ !__ARM_ARCH_ISA_ARM"


def unreached(kind: Kind, only: str, *texts: str) -> list[Family]:
    """Each has a harmless twin."""
    template, twin = ("@;", "m->i[$k] = $a") if kind is STATEMENT else ("(u32)@", "$n")
    return [family(kind, template, f"{text} # NEVER", twin, only=only) for text in texts]


def assembly(only: str, *texts: str) -> Family:
    """Instructions that update `%0` from `%1`, and may write the flags."""
    return family(INTEGER, '({ u32 held = $a; __asm__("@" : "+r"(held) : "r"($b) : "cc"); held; })',
                  *texts, only=only)


def system_read(text: str) -> str:
    return f'({{ uintptr got; __asm__ volatile("{text}" : "=r"(got)); got; }})'


SYSTEM = [
    *unreached(INTEGER, "", "__builtin_readcyclecounter()", "(uintptr)__builtin_return_address(0)",
               "(uintptr)__builtin_frame_address(0)"),
    *unreached(INTEGER, X86, "__builtin_ia32_rdpmc($n)", "__builtin_ia32_rdtsc()",
               system_read("mov %%cr3, %0")),
    *unreached(INTEGER, "__x86_64__ __PKU__", "__builtin_ia32_xgetbv($n + 8)",
               "__builtin_ia32_rdpkru()", "__builtin_ia32_rdpid()", "__builtin_ia32_rdfsbase32()",
               "__builtin_ia32_readeflags_u64()", "__builtin_ia32_xbegin()"),
    *unreached(STATEMENT, "__SSE2__", "__builtin_ia32_wbinvd()", "__builtin_ia32_clflush(maybe)",
               '__asm__ volatile("hlt")'),
    *unreached(INTEGER, "__aarch64__", '__builtin_arm_rsr64("sctlr_el1")',
               '__builtin_arm_rsr64("CurrentEL")', '__builtin_arm_rsr64("mpidr_el1")',
               "__builtin_arm_ldrex(maybe)", system_read("mrs %0, ttbr0_el1")),
    *unreached(STATEMENT, "__aarch64__", '__builtin_arm_wsr64("vbar_el1", c)',
               '__builtin_arm_wsr("spsel", 1)'),
    *unreached(INTEGER, ARM_A, "__builtin_arm_mrc(15, 0, 1, 0, 0)",
               "__builtin_arm_mrrc(15, 0, 2)", '__builtin_arm_rsr("spsr")'),
    *unreached(STATEMENT, ARM_A, "__builtin_arm_mcr(15, 0, $a, 1, 0, 0)"),
    *unreached(INTEGER, ARM_M, '__builtin_arm_rsr("primask")', '__builtin_arm_rsr("msp")'),
    *unreached(STATEMENT, ARM_M, '__builtin_arm_wsr("psp", $a)', '__asm__ volatile("udf 1")'),
    *unreached(INTEGER, "__arm__ __ARM_FP", "__builtin_arm_get_fpscr()"),
    *unreached(INTEGER, "__powerpc__", "__builtin_ppc_mfmsr()", "__builtin_ppc_mfspr(287 - $n)",
               "__builtin_ppc_mftbu()", "__builtin_ppc_get_timebase()",
               "__builtin_ppc_lwarx((volatile int *)maybe)"),
    *unreached(STATEMENT, "__powerpc__", "__builtin_ppc_mtmsr($a)", "__builtin_ppc_mtspr(272, $a)",
               "__builtin_ppc_trap($a)", "__builtin_ppc_tw($a, $b, 31)",
               "__builtin_ppc_dcbz(maybe)"),
    *unreached(INTEGER, "__powerpc64__ _ARCH_PWR9", "__builtin_darn_32()"),
    *unreached(INTEGER, "__riscv", system_read("csrr %0, mstatus")),
    *unreached(INTEGER, "__s390x__ __HTM__", "__builtin_tx_nesting_depth()"),
    *unreached(INTEGER, "__mips__", system_read("mfc0 %0, $$12")),
    *unreached(INTEGER, "__mips_dsp", "__builtin_mips_rddsp(63)"),
    *unreached(INTEGER, "__loongarch64", "__builtin_loongarch_csrrd_w(1)",
               "__builtin_loongarch_iocsrrd_w($a)"),
]

ORDINARY = [
    family(INTEGER, "__builtin_@($a | 16)", "clz", "ctz", "popcount", "parity", "bswap32",
           "bitreverse32"),
    family(INTEGER, "__builtin_rotate@32($a, $b)", "left", "right"),
    family(REAL, "__builtin_@(x)", "sqrt", "floor", "trunc", "ceil"),
    family(REAL, "__builtin_@(z, x)", "fmin", "fmax"),
    family(REAL, "__builtin_fma(@)", "x, y, w", "x, y, -w", "w, y, x",
           only="__FMA__|__ARM_FEATURE_FMA|__powerpc64__|__riscv_d|__s390x__"),
    family(REALS, "__builtin_elementwise_fma(@)", "va, vb, vr", "va, vr, vb", "-va, vb, vr",
           only="__FMA__|__aarch64__|__VSX__"),
    assembly(X86, "addl %1, %0", "xorl %1, %0", "cmpl %1, %0; adcl %1, %0"),
    family(INTEGER, '({ u8 flag; __asm__("cmpl %2, %1" : "=\\100cc@"(flag) : "r"($a), "r"($b)); '
           "flag; })", "b", "z", "l", only=X86),
    family(STATEMENT, "__builtin_ia32_@();", "sfence", "lfence", "mfence", "pause",
           only="__SSE2__"),
    family(INTEGER, "__builtin_ia32_crc32@($a, $b)", "si", "hi", only="__SSE4_2__"),
    family(INTEGER, "__builtin_ia32_@_si($a, $b)", "pdep", "pext", "bzhi", only="__BMI2__"),
    assembly("__aarch64__", "add %w0, %w0, %w1", "subs %w0, %w0, %w1"),
    assembly("__arm__ __thumb2__|!__thumb__", "add %0, %0, %1", "subs %0, %0, %1"),
    family(STATEMENT, "__builtin_arm_@;", "dmb(11)", "dmb(15)", "dsb(15)", "isb(15)", "nop()",
           only="__arm__|__aarch64__"),
    family(INTEGER, "__builtin_arm_@", "qadd($a, $b)", "qsub($a, $b)", "usat($a, $n)",
           only="__arm__ __ARM_FEATURE_DSP"),
    assembly("__powerpc__", "add %0, %0, %1", "and. %0, %0, %1"),
    family(STATEMENT, "__builtin_ppc_@();", "sync", "lwsync", "isync", "eieio",
           only="__powerpc64__"),
    family(INTEGER, "__builtin_ppc_rlwimi($a, $b, $n, @)", "0xff00", "0xffff0000",
           only="__powerpc__"),
    assembly("__riscv", "xor %0, %0, %1", "and %0, %0, %1"),
    assembly("__s390x__", "ar %0, %1", "xr %0, %1"),
]

INTRINSICS = {"system": SYSTEM, "intrinsics": ORDINARY}
