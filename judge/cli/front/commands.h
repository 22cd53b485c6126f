/* The commands that the front program runs itself. They need no library but cJSON. */
#pragma once

int command_validate(int argc, char **argv);
int command_show(int argc, char **argv);
int command_play(int argc, char **argv);
int command_train(int argc, char **argv);
int command_solve(int argc, char **argv);
int command_rules(int argc, char **argv);
int command_run(int argc, char **argv); /* in judge/cli/run/ */
