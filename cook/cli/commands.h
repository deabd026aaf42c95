/* The subcommands. Each gets its own name as argv[0] and returns the exit status. */
#ifndef CELLAR_COOK_CLI_COMMANDS_H
#define CELLAR_COOK_CLI_COMMANDS_H

int cellar_command_new(int argc, char **argv);
int cellar_command_audit(int argc, char **argv);
int cellar_command_cook(int argc, char **argv);
int cellar_command_inspect(int argc, char **argv);
int cellar_command_verify(int argc, char **argv);
int cellar_command_deps(int argc, char **argv);
int cellar_command_diff(int argc, char **argv);
int cellar_command_export(int argc, char **argv);
int cellar_command_fly(int argc, char **argv);
int cellar_command_replay(int argc, char **argv);
int cellar_command_render(int argc, char **argv);
int cellar_command_serve(int argc, char **argv);
int cellar_command_edit(int argc, char **argv);

/* Not for users: the process in which `cook` reads one model. */
int cellar_command_import_worker(int argc, char **argv);

#endif
