/* The commands of this helper program. Each takes its own name as argv[0] and returns the exit status. */
#pragma once

int command_grade(int argc, char **argv);
int command_play_submission(int argc, char **argv);
int command_prepare(int argc, char **argv);
int command_doctor(int argc, char **argv);
