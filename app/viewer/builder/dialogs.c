/* The questions that Builder asks. Enter gives the first answer, and Esc the last. */
#include "builder/state.h"

#include <string.h>

enum { NO_ANSWER = -1 };

/* ImGui takes a frame to find a dialog's size, and one more to give its field the focus. */
enum { OPENING_FRAMES = 2 };

static const char *const titles[] = {"",
                                     "Unsaved edits were found",
                                     "Close",
                                     "Save as",
                                     "Export a mesh",
                                     "Replace a file",
                                     "Keys",
                                     "Place a model",
                                     "Place an entity",
                                     "Make a brush entity"};

/* A level that was opened from a model's file is saved as a scene. */
static bool has_own_file(const char *path)
{
    return kerf_text_matches(path, "%.json") || kerf_text_matches(path, "%.map");
}

void dialog_open(builder *self, dialog which)
{
    const char *path = self->editor->path, *dot = strrchr(path, '.');
    self->dialog = which;
    self->dialog_frames = 0;
    self->session->input.held = 0;
    if (which == SAVE_DIALOG || which == EXPORT_DIALOG) {
        snprintf(self->dialog_path, sizeof self->dialog_path, "%.*s%s", (int)(dot - path), path,
                 which == EXPORT_DIALOG ? ".glb"
                 : has_own_file(path)   ? dot
                                        : ".json");
    } else if (which == MODEL_DIALOG) {
        snprintf(self->dialog_path, sizeof self->dialog_path, "%.*s",
                 (int)(kerf_file_name(path) - path), path);
    } else if (which == POINT_ENTITY_DIALOG || which == BRUSH_ENTITY_DIALOG) {
        self->dialog_class[0] = '\0';
    }
}

bool dialog_is_opening(const builder *self)
{
    return self->dialog != NO_DIALOG && self->dialog_frames < OPENING_FRAMES;
}

static void write_now(builder *self)
{
    (self->exports ? editor_export : editor_save)(self->editor, self->dialog_path);
}

/* To `dialog_path`, after asking if that would replace an unknown file. */
static void dialog_write(builder *self, bool exports)
{
    self->exports = exports;
    if (editor_would_overwrite(self->editor, self->dialog_path)) {
        dialog_open(self, OVERWRITE_DIALOG);
    } else {
        write_now(self);
    }
}

void dialog_save(builder *self)
{
    if (!has_own_file(editor_save_path(self->editor))) {
        dialog_open(self, SAVE_DIALOG);
        return;
    }
    memcpy(self->dialog_path, editor_save_path(self->editor), sizeof self->dialog_path);
    dialog_write(self, false);
}

void dialog_close(builder *self)
{
    viewport_cancel_drag(self);
    inspector_finish(self);
    if (editor_is_saved(self->editor) || self->editor->settings.is_scripted) {
        self->session->is_over = true;
    } else {
        SDL_RestoreWindow(self->session->shown_in->handle);
        dialog_open(self, CLOSE_DIALOG);
    }
}

static int ask(const builder *self, const char *const *answers, int count)
{
    /* The key that opened it is not for it. */
    SDL_Keycode key = self->dialog_frames > 0 && !self->now.is_repeat ? self->now.key.sym : 0;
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

static int ask_to_recover(builder *self)
{
    session *current = self->session;
    ui_text(UI_PLAIN, "Builder ended with %u unsaved edit%s to %s.", current->edits_left,
            current->edits_left == 1 ? "" : "s", self->editor->path);
    int answer = ask(self, (const char *const[]){"Recover", "Discard", "Quit"}, 3);
    if (answer == 1) {
        journal_discard_left(self->editor->path);
    }
    current->wants_recovery = answer == 0;
    current->is_over |= answer == 0 || answer == 2;
    return answer;
}

static int ask_to_close(builder *self)
{
    ui_text(UI_PLAIN, "%s has unsaved changes.", self->editor->path);
    int answer =
        ask(self, (const char *const[]){"Save and close", "Discard and close", "Cancel"}, 3);
    self->closes_once_saved = answer == 0;
    self->session->is_over |= self->discards = answer == 1;
    if (answer == 0) {
        dialog_save(self);
    }
    return answer;
}

static int ask_for_path(builder *self, bool exports)
{
    ui_text(UI_FAINT, exports ? "The name ends in .glb, .obj or .stl."
                              : "The name ends in .json for a scene, or in .map.");
    if (self->dialog_frames == 0) {
        ui_focus_next();
    }
    ui_text_field("##path", "", self->dialog_path, sizeof self->dialog_path, 0);
    int answer = ask(self, (const char *const[]){exports ? "Export" : "Save", "Cancel"}, 2);
    if (answer == 0) {
        dialog_write(self, exports);
    }
    return answer;
}

static int ask_for_model(builder *self)
{
    ui_text(UI_FAINT, "An .obj, .stl, .glb or .gltf. You can also drop one on the window.");
    if (self->dialog_frames == 0) {
        ui_focus_next();
    }
    ui_text_field("##path", "", self->dialog_path, sizeof self->dialog_path, 0);
    int answer = ask(self, (const char *const[]){"Place", "Cancel"}, 2);
    if (answer == 0) {
        palette_place_model(self, self->dialog_path);
    }
    return answer;
}

static int ask_for_class(builder *self, bool has_brushes)
{
    ui_text(UI_FAINT, has_brushes ? "Its class, such as func_plat, func_button or trigger_once."
                                  : "Its class, such as item_health, monster_dog or info_null.");
    if (self->dialog_frames == 0) {
        ui_focus_next();
    }
    ui_text_field("##class", "", self->dialog_class, sizeof self->dialog_class, 0);
    int answer = ask(self, (const char *const[]){has_brushes ? "Make it" : "Place", "Cancel"}, 2);
    if (answer == 0 && has_brushes) {
        editor_make_entity(self->editor, self->dialog_class);
    } else if (answer == 0) {
        palette_place_entity(self, self->dialog_class);
    }
    return answer;
}

static int ask_to_overwrite(builder *self)
{
    bool is_own = strcmp(self->dialog_path, self->editor->path) == 0;
    ui_text(UI_PLAIN, "%s %s.", self->dialog_path,
            is_own ? "may have been changed by another program"
            : kerf_text_matches(self->dialog_path, "%.obj") ? "or its .mtl exists already"
                                                            : "exists already");
    int answer = ask(self, (const char *const[]){"Replace it", "Cancel"}, 2);
    if (answer == 0) {
        write_now(self);
    }
    return answer;
}

static int ask_question(builder *self)
{
    switch (self->dialog) {
    case RECOVER_DIALOG: return ask_to_recover(self);
    case CLOSE_DIALOG: return ask_to_close(self);
    case SAVE_DIALOG: return ask_for_path(self, false);
    case EXPORT_DIALOG: return ask_for_path(self, true);
    case OVERWRITE_DIALOG: return ask_to_overwrite(self);
    case MODEL_DIALOG: return ask_for_model(self);
    case POINT_ENTITY_DIALOG: return ask_for_class(self, false);
    case BRUSH_ENTITY_DIALOG: return ask_for_class(self, true);
    default: actions_list_keys(); return ask(self, (const char *const[]){"Close"}, 1);
    }
}

void dialog_update(builder *self)
{
    dialog asked = self->dialog;
    if (asked != NO_DIALOG && ui_dialog_begin(titles[asked])) {
        KERF_ZONE_AS(KERF_UI, "ui.dialog");
        bool is_answered = ask_question(self) != NO_ANSWER;
        ui_dialog_end(is_answered);
        self->dialog_frames += self->dialog == asked;
        self->dialog = is_answered && self->dialog == asked ? NO_DIALOG : self->dialog;
    }
    /* A save that fails leaves the window open, with the reason. */
    if (self->closes_once_saved && self->dialog == NO_DIALOG &&
        self->editor->requests[REQUEST_SAVE] == 0) {
        self->session->is_over |= editor_is_saved(self->editor);
        self->closes_once_saved = false;
    }
}
