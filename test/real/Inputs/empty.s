	.include "words.s"
	kernel empty
	finish empty
