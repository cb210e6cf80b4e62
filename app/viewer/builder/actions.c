/* Every command, in one table that gives the menus, the keys and their list. */
#include "builder/state.h"

typedef enum action {
    SAVE,
    SAVE_AS,
    EXPORT,
    PLAY,
    PLAY_FROM_START,
    QUIT,
    UNDO,
    REDO,
    FORGET,
    DUPLICATE,
    DELETE,
    GROUP,
    UNGROUP,
    EARLIER,
    LATER,
    SELECT_ALL,
    SELECT_NONE,
    MAKE_ADD,
    MAKE_SUBTRACT,
    MAKE_INTERSECT,
    BAKE_CUTS,
    CHOOSE_MOVE,
    CHOOSE_TURN,
    CHOOSE_RESIZE,
    CHOOSE_FACE,
    CHOOSE_TEXTURE,
    SNAP,
    FINER,
    COARSER,
    FOCUS,
    PANELS,
    HIERARCHY,
    CUTTERS,
    GROUND,
    MARKERS,
    BROWSER,
    KEYS,
    PLACE_MODEL,
    PLACE_TORUS, /* and the rest, in the order of stock_shape */
    PLACE_LATHE,
    PLACE_EXTRUSION,
    PLACE_HEIGHTFIELD,
    PLACE_HULL,
    PLACE_PLANES,
    PLACE_FACES,
    PLACE_START, /* and the next two, in the order of stock_entity */
    PLACE_LIGHT,
    PLACE_SPOT_LIGHT,
    PLACE_ENTITY,
    MAKE_DOOR,
    MAKE_ENTITY,
    RETURN_TO_WORLD,
    WORLD_KEYS,
    ACTIONS
} action;

enum { CTRL = 1, SHIFT = 2 };

static const struct {
    const char *menu; /* that it begins */
    const char *label, *keys;
    SDL_Keycode key;
    int modifiers;
} actions[ACTIONS] = {
    [SAVE] = {"File", "Save", "Ctrl+S", SDLK_s, CTRL},
    [SAVE_AS] = {NULL, "Save as...", "Ctrl+Shift+S", SDLK_s, CTRL | SHIFT},
    [EXPORT] = {NULL, "Export a mesh...", "Ctrl+E", SDLK_e, CTRL},
    [PLAY] = {NULL, "Play", "Tab", SDLK_TAB, 0},
    [PLAY_FROM_START] = {NULL, "Play from the start", "F9", SDLK_F9, 0},
    [QUIT] = {NULL, "Quit", "Ctrl+Q", SDLK_q, CTRL},
    [UNDO] = {"Edit", "Undo", "Ctrl+Z", SDLK_z, CTRL},
    [REDO] = {NULL, "Redo", "Ctrl+Y", SDLK_y, CTRL},
    [FORGET] = {NULL, "Forget history", NULL, 0, 0},
    [DUPLICATE] = {NULL, "Duplicate", "Ctrl+D", SDLK_d, CTRL},
    [DELETE] = {NULL, "Delete", "Del", SDLK_DELETE, 0},
    [GROUP] = {NULL, "Group", "Ctrl+G", SDLK_g, CTRL},
    [UNGROUP] = {NULL, "Ungroup", "Ctrl+Shift+G", SDLK_g, CTRL | SHIFT},
    [EARLIER] = {NULL, "Move earlier", "Ctrl+Up", SDLK_UP, CTRL},
    [LATER] = {NULL, "Move later", "Ctrl+Down", SDLK_DOWN, CTRL},
    [SELECT_ALL] = {NULL, "Select all", "Ctrl+A", SDLK_a, CTRL},
    [SELECT_NONE] = {NULL, "Select none", "Esc", SDLK_ESCAPE, 0},
    [MAKE_ADD] = {NULL, "Make it add", "Ctrl+1", SDLK_1, CTRL},
    [MAKE_SUBTRACT] = {NULL, "Make it subtract", "Ctrl+2", SDLK_2, CTRL},
    [MAKE_INTERSECT] = {NULL, "Make it intersect", "Ctrl+3", SDLK_3, CTRL},
    [BAKE_CUTS] = {NULL, "Bake cuts", "Ctrl+B", SDLK_b, CTRL},
    [CHOOSE_MOVE] = {"Tools", "Move", "1", SDLK_1, 0},
    [CHOOSE_TURN] = {NULL, "Turn", "2", SDLK_2, 0},
    [CHOOSE_RESIZE] = {NULL, "Resize", "3", SDLK_3, 0},
    [CHOOSE_FACE] = {NULL, "Drag a face", "4", SDLK_4, 0},
    [CHOOSE_TEXTURE] = {NULL, "Texture a face", "5", SDLK_5, 0},
    [SNAP] = {NULL, "Snap", "G", SDLK_g, 0},
    [FINER] = {NULL, "Finer grid", "[", SDLK_LEFTBRACKET, 0},
    [COARSER] = {NULL, "Coarser grid", "]", SDLK_RIGHTBRACKET, 0},
    [FOCUS] = {"View", "Go to the selection", "F", SDLK_f, 0},
    [PANELS] = {NULL, "Side panels", "F2", SDLK_F2, 0},
    [HIERARCHY] = {NULL, "Hierarchy", "F3", SDLK_F3, 0},
    [CUTTERS] = {NULL, "Cutters' outlines", "F4", SDLK_F4, 0},
    [GROUND] = {NULL, "Ground grid", "F5", SDLK_F5, 0},
    [MARKERS] = {NULL, "Entities' markers", "F6", SDLK_F6, 0},
    [BROWSER] = {NULL, "Materials", "M", SDLK_m, 0},
    [KEYS] = {NULL, "Keys...", "F1", SDLK_F1, 0},
    [PLACE_MODEL] = {"Place", "A model's file...", "Ctrl+M", SDLK_m, CTRL},
    [PLACE_TORUS] = {NULL, "Torus", NULL, 0, 0},
    [PLACE_LATHE] = {NULL, "Lathe", NULL, 0, 0},
    [PLACE_EXTRUSION] = {NULL, "Extrusion", NULL, 0, 0},
    [PLACE_HEIGHTFIELD] = {NULL, "Heightfield", NULL, 0, 0},
    [PLACE_HULL] = {NULL, "Hull of points", NULL, 0, 0},
    [PLACE_PLANES] = {NULL, "Brush of planes", NULL, 0, 0},
    [PLACE_FACES] = {NULL, "Brush of faces", NULL, 0, 0},
    [PLACE_START] = {"Entity", "Place a start", "Ctrl+P", SDLK_p, CTRL},
    [PLACE_LIGHT] = {NULL, "Place a light", "Ctrl+L", SDLK_l, CTRL},
    [PLACE_SPOT_LIGHT] = {NULL, "Place a spot light", NULL, 0, 0},
    [PLACE_ENTITY] = {NULL, "Place another class...", "Ctrl+K", SDLK_k, CTRL},
    [MAKE_DOOR] = {NULL, "Make the selection a door", NULL, 0, 0},
    [MAKE_ENTITY] = {NULL, "Make it another class...", "Ctrl+T", SDLK_t, CTRL},
    [RETURN_TO_WORLD] = {NULL, "Return it to the world", "Ctrl+Shift+T", SDLK_t, CTRL | SHIFT},
    [WORLD_KEYS] = {NULL, "Show the world's keys", NULL, 0, 0}};

/* NULL: the action is no switch. */
static bool *switch_of(builder *self, action which)
{
    switch (which) {
    case SNAP: return &self->snaps;
    case PANELS: return &self->shows_panels;
    case HIERARCHY: return &self->shows_hierarchy;
    case CUTTERS: return &self->shows_cutters;
    case GROUND: return &self->shows_grid;
    case MARKERS: return &self->shows_markers;
    case BROWSER: return &self->shows_browser;
    default: return NULL;
    }
}

static bool is_enabled(const builder *self, action which)
{
    const history *past = &self->editor->history;
    switch (which) {
    case PLAY: return !session_is_driven(self->session);
    case PLAY_FROM_START: return is_enabled(self, PLAY) && self->session->stage.spots.count > 0;
    case FOCUS:
    case MAKE_DOOR:
    case MAKE_ENTITY:
    case RETURN_TO_WORLD: return self->editor->selection.count > 0;
    case UNDO: return past->done > 0;
    case REDO: return past->done < past->steps.count;
    case FORGET: return past->steps.count > 0;
    default:
        return self->editor->selection.count > 0 || which == SELECT_ALL || which < DUPLICATE ||
               which > MAKE_INTERSECT;
    }
}

static void play_from_start(session *current)
{
    const stage_spot start = game_spot(&current->game, 0);
    game_go_to(&current->game, start);
    current->input.wanted.yaw = start.yaw;
    current->input.wanted.pitch = start.pitch;
    session_set_mode(current, false);
}

static void act(builder *self, action which)
{
    editor *ed = self->editor;
    double metre = self->session->stage.metre;
    inspector_finish(self);
    switch (which) {
    case SAVE: dialog_save(self); break;
    case SAVE_AS: dialog_open(self, SAVE_DIALOG); break;
    case EXPORT: dialog_open(self, EXPORT_DIALOG); break;
    case PLAY: session_set_mode(self->session, false); break;
    case PLAY_FROM_START: play_from_start(self->session); break;
    case QUIT: dialog_close(self); break;
    case UNDO: editor_undo(ed); break;
    case REDO: editor_redo(ed); break;
    case FORGET: editor_forget_history(ed); break;
    case DUPLICATE: editor_duplicate(ed, (const double[3]){self->grid, self->grid, 0}); break;
    case DELETE: editor_delete(ed); break;
    case GROUP: editor_group(ed); break;
    case UNGROUP: editor_ungroup(ed); break;
    case EARLIER:
    case LATER: editor_reorder(ed, which == LATER ? 1 : -1); break;
    case SELECT_ALL: editor_select_children(ed, WORLD_ROOT); break;
    case SELECT_NONE: editor_select_none(ed); break;
    case MAKE_ADD:
    case MAKE_SUBTRACT:
    case MAKE_INTERSECT: editor_set_op(ed, (kerf_op)(which - MAKE_ADD)); break;
    case BAKE_CUTS: editor_bake_cuts(ed); break;
    case CHOOSE_MOVE:
    case CHOOSE_TURN:
    case CHOOSE_RESIZE:
    case CHOOSE_FACE:
    case CHOOSE_TEXTURE:
        self->tool = (builder_tool)(which - CHOOSE_MOVE);
        self->shows_browser |= which == CHOOSE_TEXTURE;
        self->inspection.revision--; /* the material may now be a face's */
        break;
    case FINER: self->grid = fmax(self->grid / 2, metre / 128); break;
    case COARSER: self->grid = fmin(self->grid * 2, metre * 16); break;
    case FOCUS: camera_look_at_selection(self); break;
    case KEYS: dialog_open(self, KEYS_DIALOG); break;
    case PLACE_MODEL: dialog_open(self, MODEL_DIALOG); break;
    case PLACE_TORUS:
    case PLACE_LATHE:
    case PLACE_EXTRUSION:
    case PLACE_HEIGHTFIELD:
    case PLACE_HULL:
    case PLACE_PLANES:
    case PLACE_FACES: palette_place_shape(self, (stock_shape)(which - PLACE_TORUS)); break;
    case PLACE_START:
    case PLACE_LIGHT:
    case PLACE_SPOT_LIGHT:
        palette_place_stock_entity(self, (stock_entity)(which - PLACE_START));
        break;
    case PLACE_ENTITY: dialog_open(self, POINT_ENTITY_DIALOG); break;
    case MAKE_DOOR: editor_make_entity(ed, "func_door"); break;
    case MAKE_ENTITY: dialog_open(self, BRUSH_ENTITY_DIALOG); break;
    case RETURN_TO_WORLD: editor_return_to_world(ed); break;
    case WORLD_KEYS: inspector_show_world(self); break;
    default: *switch_of(self, which) ^= true; break;
    }
}

/* ---- Keys ---- */

/* ACTIONS: there is none. */
static action action_for(const SDL_Keysym *pressed)
{
    int modifiers = (pressed->mod & KMOD_CTRL ? CTRL : 0) | (pressed->mod & KMOD_SHIFT ? SHIFT : 0);
    SDL_Keycode key = pressed->sym == SDLK_BACKSPACE ? SDLK_DELETE : pressed->sym;
    if (key == SDLK_z && modifiers == (CTRL | SHIFT)) {
        return REDO;
    }
    action which = 0;
    while (which < ACTIONS &&
           (actions[which].key != key || actions[which].modifiers != modifiers)) {
        which++;
    }
    return which;
}

static void nudge(builder *self, SDL_Keycode key)
{
    int right = (key == SDLK_RIGHT) - (key == SDLK_LEFT),
        ahead = (key == SDLK_UP) - (key == SDLK_DOWN);
    int up = (key == SDLK_PAGEUP) - (key == SDLK_PAGEDOWN);
    if ((right || ahead || up) && self->editor->selection.count > 0) {
        viewport_nudge(self, right, ahead, up);
    }
}

void actions_take_key(builder *self)
{
    const SDL_Keysym *key = &self->now.key;
    action which = key->sym && !(key->mod & KMOD_ALT) ? action_for(key) : ACTIONS;
    if (which == SELECT_NONE && viewport_cancel_drag(self)) {
        return;
    }
    /* A drag's step is open, so only its grid may change. */
    bool is_allowed = self->mouse_drag.drag.editor ? which >= SNAP && which <= COARSER
                      : ui_is_typing()             ? which == SAVE || which == QUIT
                                                   : !ui_is_busy() && !ui_has_popup();
    if (is_allowed && which == ACTIONS) {
        nudge(self, key->sym);
    } else if (is_allowed && is_enabled(self, which) &&
               (!self->now.is_repeat || which == UNDO || which == REDO)) {
        act(self, which);
    }
}

void actions_list_keys(void)
{
    static const char *const lines[][2] = {
        {"Click", "Select; again, go into a group. Ctrl or Shift adds"},
        {"Drag", "A handle, or with Move the selection. Esc cancels"},
        {"Arrows", "Nudge by the grid, and so do PgUp and PgDn"},
        {"Right", "Look around; with Alt, orbit"},
        {"Middle", "Pan. The wheel moves in and out"},
        {"WASD", "Fly. Space and C rise and sink, Shift hurries"},
        {"1 2 3 4", "Move, turn, resize, drag a face"},
        {"5", "Texture: click a face, and then a material"},
        {"Tab", "Play the level, and come back"}};
    for (size_t i = 0; i < KERF_COUNT_OF(lines); i++) {
        ui_caption(lines[i][0]);
        ui_text(UI_PLAIN, "%s", lines[i][1]);
    }
    ui_text(UI_FAINT, "The menus show the other keys.");
}

/* ---- Menus and buttons ---- */

static bool is_on(builder *self, action which)
{
    const bool *value = switch_of(self, which);
    return value ? *value : which == CHOOSE_MOVE + self->tool;
}

static void button(builder *self, action which, const char *label, const char *tip)
{
    if (ui_button(label, 0, is_on(self, which))) {
        act(self, which);
    }
    ui_tip(tip);
    ui_same_line();
}

void actions_toolbar(builder *self)
{
    button(self, CHOOSE_MOVE, "Move", "1: drag an arrow, or the selection itself");
    button(self, CHOOSE_TURN, "Turn", "2: drag a ring");
    button(self, CHOOSE_RESIZE, "Resize", "3: drag a square");
    button(self, CHOOSE_FACE, "Face", "4: drag a face of one brush");
    button(self, CHOOSE_TEXTURE, "Texture", "5: click a face, to paint it or to align its texture");
    ui_gap();
    button(self, PLACE_LIGHT, "Light", "Ctrl+L: place a light in the middle of the view");
    button(self, PLACE_START, "Start",
           "Ctrl+P: place the player's start in the middle of the view");
    button(self, MAKE_DOOR, "Door", "Make the selected brushes a func_door");
    ui_gap();
    button(self, BROWSER, "Materials", "M: show or hide the material browser");
}

void actions_menus(builder *self)
{
    bool is_open = false;
    for (action which = 0; which <= ACTIONS; which++) {
        if (is_open && (which == ACTIONS || actions[which].menu)) {
            ui_menu_end();
            is_open = false;
        }
        if (which == ACTIONS ||
            !(is_open |= actions[which].menu && ui_menu_begin(actions[which].menu))) {
            continue;
        }
        if (which == PLAY || which == DUPLICATE || which == SELECT_ALL || which == MAKE_ADD ||
            which == SNAP || which == PANELS || which == KEYS || which == PLACE_TORUS ||
            which == PLACE_HULL || which == MAKE_DOOR || which == WORLD_KEYS) {
            ui_separator();
        }
        if (ui_menu_item(actions[which].label, actions[which].keys, is_on(self, which),
                         is_enabled(self, which))) {
            act(self, which);
        }
    }
}
