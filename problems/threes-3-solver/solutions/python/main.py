import threes

threes.solve_tree()
threes.answer_questions(threes.look_up)
