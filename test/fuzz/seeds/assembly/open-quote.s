s_nop 0
u ] '
