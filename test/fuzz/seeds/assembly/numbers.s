k:
.long 0xD8EC0000, 0x04000014
.Lx: .byte 0x7f, 0xc0
.short 0xbf8c
s_cbranch_scc1 -2
.quad 0xBF810000BF800000
.long .Lx
