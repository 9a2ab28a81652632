/* The numbers of DWARF 2 to 5, and of GNU's and LLVM's extensions, that are used here. */
#ifndef CODECS_DWARF_READ_CONSTANTS_H
#define CODECS_DWARF_READ_CONSTANTS_H

enum { OLDEST_DWARF = 2, NEWEST_DWARF = 5 };

enum unit_type {
    UNIT_COMPILE = 1,
    UNIT_TYPE,
    UNIT_PARTIAL,
    UNIT_SKELETON,
    UNIT_SPLIT_COMPILE,
    UNIT_SPLIT_TYPE
};

enum entry_tag {
    TAG_INLINED_SUBROUTINE = 0x1d,
    TAG_SUBPROGRAM = 0x2e,
    TAG_VARIABLE = 0x34,
    TAG_LLVM_ANNOTATION = 0x6000
};

enum location_operation { OP_ADDR = 0x03, OP_ADDRX = 0xa1, OP_GNU_ADDR_INDEX = 0xfb };

/* In .debug_rnglists. An X stands for an index of .debug_addr. */
enum range_entry {
    RLE_END_OF_LIST,
    RLE_BASE_ADDRESSX,
    RLE_STARTX_ENDX,
    RLE_STARTX_LENGTH,
    RLE_OFFSET_PAIR,
    RLE_BASE_ADDRESS,
    RLE_START_END,
    RLE_START_LENGTH
};

enum line_opcode {
    LNS_COPY = 1,
    LNS_ADVANCE_PC = 2,
    LNS_ADVANCE_LINE = 3,
    LNS_SET_FILE = 4,
    LNS_SET_COLUMN = 5,
    LNS_CONST_ADD_PC = 8,
    LNS_FIXED_ADVANCE_PC = 9
};

enum extended_line_opcode { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS, LNE_DEFINE_FILE };

enum { LNCT_PATH = 1 };

#endif
