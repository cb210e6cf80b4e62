/* The questions that Builder asks. Enter gives the first answer, and Esc the last. */
#include "builder/state.h"

#include <string.h>

enum { NO_ANSWER = -1 };

static const char *const titles[] = {
    "", "Unsaved edits were found", "Close", "Save as", "Export a mesh", "Replace a file", "Keys"};

void dialog_open(builder *of, dialog which)
{
    const char *path = of->editor->path, *dot = strrchr(path, '.');
    of->dialog = which;
    of->dialog_frames = 0;
    of->played->input.held = 0;
    if (which == SAVE_DIALOG || which == EXPORT_DIALOG) {
        snprintf(of->dialog_path, sizeof of->dialog_path, "%.*s%s", (int)(dot - path), path,
                 which == SAVE_DIALOG ? dot : ".glb");
    }
}

static void write_now(builder *of)
{
    (of->exports ? editor_export : editor_save)(of->editor, of->dialog_path);
}

/* To `dialog_path`, after asking if that would replace an unknown file. */
static void dialog_write(builder *of, bool exports)
{
    of->exports = exports;
    if (editor_would_overwrite(of->editor, of->dialog_path)) {
        dialog_open(of, OVERWRITE_DIALOG);
    } else {
        write_now(of);
    }
}

void dialog_save(builder *of)
{
    memcpy(of->dialog_path, editor_save_path(of->editor), sizeof of->dialog_path);
    dialog_write(of, false);
}

static int ask(const builder *of, const char *const *answers, int count)
{
    /* The key that opened it is not for it. */
    SDL_Keycode key = of->dialog_frames > 0 && !of->now.is_repeat ? of->now.key.sym : 0;
    int answer = key == SDLK_RETURN || key == SDLK_KP_ENTER ? 0
                 : key == SDLK_ESCAPE                       ? count - 1
                                                            : NO_ANSWER;
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            ui_same_line();
        }
        answer = ui_button(answers[i], 1.0f / (float)(count - i), i == 0) ? i : answer;
    }
    return answer;
}

static int ask_to_recover(builder *of)
{
    session *played = of->played;
    ui_text(UI_PLAIN, "Builder ended with %u unsaved edit%s to %s.", played->edits_left,
            played->edits_left == 1 ? "" : "s", of->editor->path);
    int answer = ask(of, (const char *const[]){"Recover", "Discard", "Quit"}, 3);
    if (answer == 1) {
        journal_discard_left(of->editor->path);
    }
    played->wants_recovery = answer == 0;
    played->is_over |= answer == 0 || answer == 2;
    return answer;
}

static int ask_to_close(builder *of)
{
    ui_text(UI_PLAIN, "%s has unsaved changes.", of->editor->path);
    int answer = ask(of, (const char *const[]){"Save and close", "Discard and close", "Cancel"}, 3);
    of->closes_once_saved = answer == 0;
    of->played->is_over |= of->discards = answer == 1;
    if (answer == 0) {
        dialog_save(of);
    }
    return answer;
}

static int ask_for_path(builder *of, bool exports)
{
    ui_text(UI_FAINT, exports ? "The name ends in .glb, .obj or .stl."
                              : "The name ends in .json for a scene, or in .map.");
    if (of->dialog_frames == 0) {
        ui_focus_next();
    }
    ui_text_field("##path", "", of->dialog_path, sizeof of->dialog_path, 0);
    int answer = ask(of, (const char *const[]){exports ? "Export" : "Save", "Cancel"}, 2);
    if (answer == 0) {
        dialog_write(of, exports);
    }
    return answer;
}

static int ask_to_overwrite(builder *of)
{
    bool is_own = strcmp(of->dialog_path, of->editor->path) == 0;
    ui_text(UI_PLAIN, "%s %s.", of->dialog_path,
            is_own ? "may have been changed by another program"
            : kerf_text_matches(of->dialog_path, "%.obj") ? "or its .mtl exists already"
                                                          : "exists already");
    int answer = ask(of, (const char *const[]){"Replace it", "Cancel"}, 2);
    if (answer == 0) {
        write_now(of);
    }
    return answer;
}

static int ask_question(builder *of)
{
    switch (of->dialog) {
    case RECOVER_DIALOG: return ask_to_recover(of);
    case CLOSE_DIALOG: return ask_to_close(of);
    case SAVE_DIALOG: return ask_for_path(of, false);
    case EXPORT_DIALOG: return ask_for_path(of, true);
    case OVERWRITE_DIALOG: return ask_to_overwrite(of);
    default: actions_list_keys(); return ask(of, (const char *const[]){"Close"}, 1);
    }
}

void dialog_work(builder *of)
{
    dialog asked = of->dialog;
    if (asked != NO_DIALOG && ui_dialog_begin(titles[asked])) {
        KERF_ZONE_AS(KERF_UI, "ui.dialog");
        bool is_answered = ask_question(of) != NO_ANSWER;
        ui_dialog_end(is_answered);
        of->dialog_frames += of->dialog == asked;
        of->dialog = is_answered && of->dialog == asked ? NO_DIALOG : of->dialog;
    }
    /* A save that fails leaves the window open, with the reason. */
    if (of->closes_once_saved && of->dialog == NO_DIALOG &&
        of->editor->requests[REQUEST_SAVE] == 0) {
        of->played->is_over |= editor_is_saved(of->editor);
        of->closes_once_saved = false;
    }
}
