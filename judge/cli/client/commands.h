#pragma once

int command_login(int argc, char **argv);
int command_submit(int argc, char **argv);
