#pragma once

#define DATA_OPTION(target)                                                                                  \
    {                                                                                                        \
        "data", "DIR", "the judge's data folder; $TILEJUDGE_DATA, or else ~/.local/share/tilejudge",         \
            .text = (target)                                                                                 \
    }

int command_serve(int argc, char **argv);
int command_worker(int argc, char **argv);
int command_user(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_move(int argc, char **argv);
