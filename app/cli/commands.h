/* The subcommands, a file each. Their first argument is their own name, such as "kerf build". */
#ifndef KERF_CLI_COMMANDS_H
#define KERF_CLI_COMMANDS_H

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_WRONG_USAGE = 2,
    STATUS_WORSE = 3, /* slower, different or over budget */
    STATUS_NO_VERDICT = 4
};

int command_bench(int count, const char **arguments);
int command_build(int count, const char **arguments);
int command_compare(int count, const char **arguments);
int command_export(int count, const char **arguments);
int command_gate(int count, const char **arguments);
int command_govern(int count, const char **arguments);
int command_play(int count, const char **arguments);
int command_record(int count, const char **arguments);
int command_report(int count, const char **arguments);
int command_top(int count, const char **arguments);

#endif
