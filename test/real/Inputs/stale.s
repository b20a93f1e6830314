# The ways in which the vendor's optimised DWARF names a wrong place, each beside a right one.
# The arguments are 6 and 7.
	.include "words.s"
	.file 0 "." "stale.cpp"
	.macro move d, value
	.long 0x07000000 + (\d << 17) + \value
	.endm
	.macro add d, n, value
	immediate 0x08000000, \d, \n, \value
	.endm
	.macro nop
	.long 0x41400000
	.endm

	.loc 0 10
	kernel stale
	set 29, 0x107f80
	word 0x02010880, 15
	set 17, 0x8000
	word 0x00000004, 29, 15, 17
	add 30, 29, 1920-64
	store 0, 30, -1920
	store 1, 30, -1912
	store 1, 30, -1896
	move 2, 0
	store 2, 30, -1904
	move 9, 0
	move 10, 3
.Lloop:
	.loc 0 11 prologue_end
	nop
	.loc 0 12
	# Only a later round sees this store, which has no offset in its word.
	immediate 0x08800000, 3, 30, 1920
	store 9, 3
	load 2, 30, -1904
	add 2, 2, 1
	store 2, 30, -1904
	add 9, 9, 4
	word 0x0040002e, 0, 2, 10 # X2 < X10
	jump 0x40200000, .Lloop

	.loc 0 20
	move 5, 99
	add 6, 0, 100
	add 7, 0, 1
	add 11, 0, 2
	add 12, 0, 3
	add 13, 30, 8
	load 8, 30, -1896
.Lloose:
	nop
.Lcall:
	.loc 0 3
	add 11, 1, 50
	nop
.Lpassed:
	.loc 0 4
	nop
.Lcall_end:
	.loc 0 22
	add 7, 1, 200
	.loc 0 23
	jump 0x40400000, .Lleaf
.Lend:
	finish stale

	.type leaf, @function
leaf:
.Lleaf:
	.loc 0 30
	immediate 0x08800000, 30, 30, 32
	store 1, 30, -1920
	.loc 0 31 prologue_end
	add 30, 30, 32
	.loc 0 32
	.long 0x4061f000
.Lleaf_end:
	.size leaf, . - leaf

	.section .debug_abbrev
	.byte 1, 0x11, 1, 3, 8, 0x13, 0xb, 0x10, 0x17, 0x11, 1, 0x12, 1, 0, 0  # unit
	.byte 2, 0x24, 0, 3, 8, 0x3e, 0xb, 0xb, 0xb, 0, 0                      # base type
	.byte 3, 0x0f, 0, 0x49, 0x13, 0, 0                                     # pointer
	.byte 4, 0x34, 0, 3, 8, 0x49, 0x13, 0x3b, 0xb, 2, 0x17, 0, 0           # variable
	.byte 5, 0x2e, 1, 3, 8, 0x11, 1, 0x12, 1, 0x40, 0x18, 0x7a, 0x19, 0, 0 # optimised function
	.byte 6, 0x1d, 1, 3, 8, 0x11, 1, 0x12, 1, 0x58, 0xb, 0x59, 0xb, 0, 0   # inlined call
	.byte 7, 0x05, 0, 3, 8, 0x49, 0x13, 0x3b, 0xb, 2, 0x17, 0, 0           # parameter
	.byte 8, 0x34, 0, 3, 8, 0x49, 0x13, 2, 0x18, 0, 0                      # variable in memory
	.byte 0

	.macro range from, to, register, offset=0
	.byte 7
	.quad \from, \to
	.byte 2f - 1f
1:	.byte 0x92, 64 + \register
	.sleb128 \offset
	.byte 0x10, 0x40, 0x16, 0x18
2:
	.endm
	.macro listed name, type=.Llong, line=20, kind=4
	.byte \kind
	.asciz "\name"
	.long \type - .Lunit
	.byte \line
	.long .L_\name
	.section .debug_loclists
.L_\name:
	.endm
	.macro end_list
	.byte 0
	.section .debug_info
	.endm
	.macro variable name, from, register, offset=0, type=.Llong, line=20, kind=4
	listed \name, \type, \line, \kind
	range \from, .Lend, \register, \offset
	end_list
	.endm
	.macro in_memory name, offset
	.byte 8
	.asciz "\name"
	.long .Llong - .Lunit
	.byte 7, 0x91
	.sleb128 \offset
	.byte 0x10, 0x40, 0x16, 0x18
	.endm

	.section .debug_info
.Lunit:
	.long .Lunit_end - .Lunit - 4
	.short 5
	.byte 1, 8
	.long 0
	.byte 1
	.asciz "stale.cpp"
	.byte 0x21
	.long 0
	.quad 0, .Lleaf_end
.Llong:
	.byte 2
	.asciz "long"
	.byte 5, 8
.Lpointer:
	.byte 3
	.long .Llong - .Lunit

	.byte 5
	.asciz "stale"
	.quad 0, .Lend + 4
	.byte 2, 0x90, 0x5e
	variable reused, .Lloop, 30, -1920
	variable kept, .Lloop, 30, -1912
	variable round, .Lloop, 30, -1904
	variable walker, .Lloop, 9, type=.Lpointer
	variable bytes, .Lloop, 9
	in_memory object, -1896
	variable folded, .Lloop, 30, -1896, type=.Lpointer
	variable late, .Lcall, 5
	variable framed, .Lcall, 13
	variable computed, .Lcall, 6
	variable early, .Lcall, 7, line=22
	listed renamed
	range .Lloop, .Lloose, 30, -1896
	range .Lloose, .Lend, 6
	end_list

	.byte 6
	.asciz "Inner<long>"
	.quad .Lcall, .Lcall_end
	.byte 0, 21
	variable overwritten, .Lpassed, 11, line=2, kind=7
	variable passed, .Lpassed, 12, line=2, kind=7
	.byte 0, 0

	.byte 5
	.asciz "leaf_origin"
	.quad .Lleaf, .Lleaf_end
	.byte 2, 0x90, 0x5e
	in_memory local, -1920
	.byte 0, 0
.Lunit_end:
