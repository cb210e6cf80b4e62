/* Removes temporary files when a signal, such as that of Ctrl-C, ends the program.
 *
 * Signals belong to the program, so all of this does nothing until the program asks for it. */
#ifndef KERF_BASE_INTERRUPT_H
#define KERF_BASE_INTERRUPT_H

/* Takes each signal that would end the program and is neither ignored nor handled already. The
 * program still dies of it, so that a shell or `make` can tell. Call it before any file is written.
 */
void kerf_clean_up_on_interrupt(void);

/* For the program's own signal handlers: removes the temporary files, and dies of that signal. */
void kerf_die_of_signal(int number);

/* Between these two a signal waits, and so does any other thread that asks. They do not nest. */
void kerf_interrupts_hold(void);
void kerf_interrupts_release(void);

/* Call these while interrupts are held, together with the call that makes the file or the one that
 * removes or renames it. A folder is entered before its files, and they must be entered too. Short
 * of memory, the path is not entered. */
void kerf_temporary_enter(const char *path);
void kerf_temporary_forget(const char *path);

#endif
