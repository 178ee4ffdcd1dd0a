/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw)   : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY(reset)

SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > flash
  .text    : { *(.text .text.*) } > flash
  .rodata  : { *(.rodata .rodata.*) } > flash

  /* picolibc keeps errno in thread-local storage. */
  .tdata : { *(.tdata .tdata.*) } > flash
  .tbss  : { *(.tbss .tbss.*) } > flash
  __arm32_tls_tcb_offset = 8;
  ASSERT(SIZEOF(.tdata) == 0 && SIZEOF(.tbss) <= 56, "startup.c has room for 56 zeroed bytes")

  .data : ALIGN(8) { DataStart = .; *(.data .data.*) DataEnd = .; } > ram AT > flash
  DataInFlash = LOADADDR(.data);
  .bss (NOLOAD) : { BssStart = .; *(.bss .bss.* COMMON) BssEnd = .; } > ram

  StackTop = ORIGIN(ram) + LENGTH(ram);
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
