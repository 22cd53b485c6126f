/* The first broken rule of a game. */
#pragma once

#include "validator/engine/board.h"

/* Where several apply to one move, the first here is reported. */
enum fault_kind {
    FAULT_NONE,
    FAULT_SYNTAX,
    FAULT_TURN,
    FAULT_BOARD,
    FAULT_SLIDE,
    FAULT_REWARD,
    FAULT_OCCUPIED,
    FAULT_EDGE,
    FAULT_TILE,
    FAULT_BONUS,
    FAULT_HINT,
    FAULT_BAG,
    FAULT_UNFINISHED,
    FAULT_KINDS,
};

static inline const char *fault_kind_name(enum fault_kind kind)
{
    return (const char *const[]){"none", "syntax", "turn",  "board", "slide", "reward",    "occupied",
                                 "edge", "tile",   "bonus", "hint",  "bag",   "unfinished"}[kind];
}

struct fault {
    enum fault_kind kind;
    uint64_t game;
    uint32_t move;
    uint64_t line;      /* 0 in a binary log */
    uint64_t column;    /* in characters from 1; in a binary log, the move's byte offset */
    struct board board; /* before the move; for an unfinished game, the last one */
    /* Only for FAULT_BOARD: the slide, the board that it gives before its new tile, and the log's board. */
    uint8_t slide;
    struct board expected, came;
    unsigned marked;   /* the cell that the move names, if any, as a mask */
    char message[320]; /* what the move did, and the rule */
    char excerpt[64];  /* the log around the move, in printable ASCII */
    int excerpt_at;    /* where the move starts in it */
};
