# The least that is a cubin with one kernel of 40 registers.
--- !ELF
FileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, ABIVersion: [[ABI=8]], Type: ET_EXEC, Machine: 190}
Sections:
  - {Name: .text.kernel, Type: SHT_PROGBITS}
  - {Name: .nv.info, Type: 0x70000000, Content: "042f08000100000028000000"}
  - {Name: .nv.compat, Type: 0x70000086, Content: "0209[[COMPAT=00]]00"}
Symbols:
  - {Name: kernel, Type: STT_FUNC, Section: .text.kernel, Binding: STB_GLOBAL, Other: [0x10]}
