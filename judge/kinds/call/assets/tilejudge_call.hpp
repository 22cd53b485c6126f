// The arguments of a student's C++ function. A board or a list becomes whichever type the function asks for.
#pragma once

#include <array>
#include <vector>

#include "tilejudge_call.h"

namespace tilejudge
{

class board_argument
{
    using row = int[TILEJUDGE_COLUMNS];
    using arrays = std::array<std::array<int, TILEJUDGE_COLUMNS>, TILEJUDGE_ROWS>;
    int *cells;
    arrays as_arrays;
    std::vector<std::vector<int>> as_vectors;

  public:
    board_argument(int *first) : cells(first)
    {
    }

    operator row *()
    {
        return reinterpret_cast<row *>(cells);
    }

    operator arrays &()
    {
        for (int i = 0; i < TILEJUDGE_ROWS * TILEJUDGE_COLUMNS; i++)
            as_arrays[i / TILEJUDGE_COLUMNS][i % TILEJUDGE_COLUMNS] = cells[i];
        return as_arrays;
    }

    operator std::vector<std::vector<int>> &()
    {
        for (int i = 0; i < TILEJUDGE_ROWS; i++)
            as_vectors.emplace_back(cells + i * TILEJUDGE_COLUMNS, cells + (i + 1) * TILEJUDGE_COLUMNS);
        return as_vectors;
    }
};

class list_argument
{
    int *items;
    std::vector<int> as_vector;

  public:
    list_argument(int *first) : items(first)
    {
    }

    operator int *()
    {
        return items;
    }

    operator std::vector<int> &()
    {
        for (const int *item = items; *item >= 0; item++)
            as_vector.push_back(*item);
        return as_vector;
    }
};

struct arguments {
    board_argument board;
    long long game, score;
    int hint, last_slide;
    list_argument legal, tiles, hints;

    explicit arguments(tilejudge_question *q)
        : board(q->board), game(q->game), score(q->score), hint(q->hint), last_slide(q->last_slide),
          legal(q->legal), tiles(q->tiles), hints(q->hints)
    {
    }
};

} // namespace tilejudge

#define TILEJUDGE_ARGUMENTS(q) tilejudge::arguments given(q)
