"""Wrong: takes a board that is not in its tree for a finished game."""
import threes

threes.solve_tree()
threes.answer_questions(lambda kind, board, hint: threes.look_up(kind, board, hint) or (0, 0, 0))
