#include "builder/ui.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace
{

const float CAPTION_WIDTH = 76, INDENT = 12, PLOT_HEIGHT = 54, DIALOG_WIDTH = 460;
const ImU32 ACCENT = IM_COL32(226, 142, 56, 255), SHADE = IM_COL32(0, 0, 0, 190);

void set_style()
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.FrameRounding = style.PopupRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {1, 1};
    style.WindowPadding = {8, 6};
    style.ItemSpacing = {5, 5};
    style.ScrollbarSize = 11;
    const struct {
        ImGuiCol part;
        ImU32 colour;
    } colours[] = {{ImGuiCol_Text, UI_PLAIN},
                   {ImGuiCol_TextDisabled, UI_FAINT},
                   {ImGuiCol_WindowBg, IM_COL32(33, 36, 41, 255)},
                   {ImGuiCol_PopupBg, IM_COL32(41, 45, 52, 255)},
                   {ImGuiCol_MenuBarBg, IM_COL32(24, 26, 30, 255)},
                   {ImGuiCol_TitleBgActive, IM_COL32(24, 26, 30, 255)},
                   {ImGuiCol_FrameBg, IM_COL32(20, 22, 26, 255)},
                   {ImGuiCol_FrameBgHovered, IM_COL32(52, 57, 66, 255)},
                   {ImGuiCol_FrameBgActive, IM_COL32(60, 66, 76, 255)},
                   {ImGuiCol_Button, IM_COL32(56, 62, 72, 255)},
                   {ImGuiCol_ButtonHovered, IM_COL32(78, 86, 99, 255)},
                   {ImGuiCol_ButtonActive, IM_COL32(158, 96, 34, 255)},
                   {ImGuiCol_Header, IM_COL32(48, 53, 62, 255)},
                   {ImGuiCol_HeaderHovered, IM_COL32(66, 73, 85, 255)},
                   {ImGuiCol_HeaderActive, IM_COL32(158, 96, 34, 255)},
                   {ImGuiCol_CheckMark, ACCENT},
                   {ImGuiCol_ScrollbarBg, 0},
                   {ImGuiCol_ModalWindowDimBg, 0}}; /* which would fade in, over many frames */
    for (const auto &each : colours) {
        style.Colors[each.part] = ImGui::ColorConvertU32ToFloat4(each.colour);
    }
}

void map_keys(ImGuiIO &io)
{
    const int keys[][2] = {{ImGuiKey_Tab, SDL_SCANCODE_TAB},
                           {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                           {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                           {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
                           {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},
                           {ImGuiKey_Home, SDL_SCANCODE_HOME},
                           {ImGuiKey_End, SDL_SCANCODE_END},
                           {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                           {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
                           {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                           {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
                           {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
                           {ImGuiKey_A, SDL_GetScancodeFromKey(SDLK_a)},
                           {ImGuiKey_C, SDL_GetScancodeFromKey(SDLK_c)},
                           {ImGuiKey_V, SDL_GetScancodeFromKey(SDLK_v)},
                           {ImGuiKey_X, SDL_GetScancodeFromKey(SDLK_x)},
                           {ImGuiKey_Y, SDL_GetScancodeFromKey(SDLK_y)},
                           {ImGuiKey_Z, SDL_GetScancodeFromKey(SDLK_z)}};
    for (const auto &key : keys) {
        io.KeyMap[key[0]] = key[1];
    }
}

const char *read_clipboard(void *)
{
    void *&last = ImGui::GetIO().ClipboardUserData;
    SDL_free(last);
    last = SDL_GetClipboardText();
    return static_cast<const char *>(last);
}

void write_clipboard(void *, const char *text)
{
    SDL_SetClipboardText(text);
}

void close_popup_if(bool closes)
{
    if (closes || ImGui::IsKeyPressed(SDL_SCANCODE_ESCAPE, false)) {
        ImGui::CloseCurrentPopup();
    }
}

const ImVec2 *as_points(const float (*points)[2])
{
    return reinterpret_cast<const ImVec2 *>(points);
}

void draw_row(const ui_row_look *look, ImVec2 at, float width)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    float x = at.x + INDENT * static_cast<float>(look->depth), y = at.y, right = at.x + width;
    if (look->fold == UI_FOLDED) {
        list->AddTriangleFilled({x + 3, y + 2}, {x + 9, y + 7}, {x + 3, y + 12}, UI_FAINT);
    } else if (look->fold == UI_UNFOLDED) {
        list->AddTriangleFilled({x + 1, y + 4}, {x + 11, y + 4}, {x + 6, y + 10}, UI_FAINT);
    }
    x += INDENT + 2;
    if (look->mark) {
        list->AddText({x, y}, look->mark_colour, look->mark);
        x += INDENT;
    }
    if (look->aside) {
        right -= std::min(ImGui::CalcTextSize(look->aside).x, width * 0.42f);
        list->AddText({right, y}, UI_FAINT, look->aside);
    }
    const ImVec4 room(x, y, right - 6, y + ImGui::GetTextLineHeightWithSpacing());
    list->AddText(nullptr, 0, {x, y}, UI_PLAIN, look->text, nullptr, 0, &room);
}

/* Shows where a dragged row would land. */
ui_row_event take_drop(const ui_row_look *look)
{
    const ImGuiPayload *payload =
        ImGui::AcceptDragDropPayload("row", ImGuiDragDropFlags_AcceptBeforeDelivery |
                                                ImGuiDragDropFlags_AcceptNoDrawDefaultRect);
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    float share = (ImGui::GetMousePos().y - low.y) / (high.y - low.y);
    ui_row_event place = look->may_hold && (!look->may_drag || std::fabs(share - 0.5f) < 0.3f)
                             ? UI_DROPPED_INSIDE
                         : share < 0.5f ? UI_DROPPED_BEFORE
                                        : UI_DROPPED_AFTER;
    low.y = place == UI_DROPPED_AFTER ? high.y - 1 : low.y;
    high.y = place == UI_DROPPED_BEFORE ? low.y + 1 : high.y;
    if (payload) {
        ImGui::GetWindowDrawList()->AddRect(low, high, ACCENT);
    }
    return payload && payload->IsDelivery() ? place : UI_NOTHING;
}

} // namespace

/* ---- Frames ---- */

void ui_create(void)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* which would need frames while nothing moves */
    io.ConfigDragClickToInputText = true;
    io.GetClipboardTextFn = read_clipboard;
    io.SetClipboardTextFn = write_clipboard;
    map_keys(io);
    set_style();
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_destroy(void)
{
    SDL_free(ImGui::GetIO().ClipboardUserData);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

/* ImGui's own SDL backend polls the mouse, and so loses where a quick click was. */
void ui_feed(const SDL_Event *event)
{
    ImGuiIO &io = ImGui::GetIO();
    if (event->type == SDL_MOUSEMOTION) {
        io.MousePos = {static_cast<float>(event->motion.x), static_cast<float>(event->motion.y)};
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        Uint8 button = event->button.button;
        io.MouseDown[button == SDL_BUTTON_LEFT    ? 0
                     : button == SDL_BUTTON_RIGHT ? 1
                                                  : 2] = event->button.state == SDL_PRESSED;
    } else if (event->type == SDL_MOUSEWHEEL) {
        io.MouseWheel += static_cast<float>(event->wheel.y);
    } else if (event->type == SDL_TEXTINPUT) {
        io.AddInputCharactersUTF8(event->text.text);
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        io.KeysDown[event->key.keysym.scancode] = event->key.state == SDL_PRESSED;
        io.KeyCtrl = (event->key.keysym.mod & KMOD_CTRL) != 0;
        io.KeyShift = (event->key.keysym.mod & KMOD_SHIFT) != 0;
    }
}

void ui_release_all(void)
{
    ImGuiIO &io = ImGui::GetIO();
    io.ClearInputKeys();
    std::fill_n(io.MouseDown, IM_ARRAYSIZE(io.MouseDown), false);
}

void ui_begin_frame(const int points[2], const int pixels[2], double seconds)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(points[0]), static_cast<float>(points[1])};
    io.DisplayFramebufferScale = {static_cast<float>(pixels[0]) / io.DisplaySize.x,
                                  static_cast<float>(pixels[1]) / io.DisplaySize.y};
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-4f);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame(void)
{
    ImGui::Render();
}

void ui_draw(void)
{
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_has_mouse(void)
{
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_is_typing(void)
{
    return ImGui::GetIO().WantTextInput;
}

bool ui_is_busy(void)
{
    return ImGui::IsAnyItemActive();
}

bool ui_has_popup(void)
{
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

/* ---- Containers ---- */

bool ui_panel_begin(const char *label, float x, float y, float width, float height)
{
    bool is_bar = height <= UI_BAR_HEIGHT;
    ImGui::SetNextWindowPos({x, y});
    ImGui::SetNextWindowSize({std::max(width, 1.0f), std::max(height, 1.0f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {8, is_bar ? 3.0f : 6.0f});
    bool is_shown = ImGui::Begin(
        label, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
            ImGuiWindowFlags_NoFocusOnAppearing |
            (is_bar ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0));
    ImGui::PopStyleVar();
    if (!is_shown) {
        ImGui::End();
    }
    return is_shown;
}

void ui_panel_end(void)
{
    ImGui::End();
}

bool ui_menu_bar_begin(void)
{
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {4, (UI_BAR_HEIGHT - ImGui::GetFontSize()) / 2});
    bool is_shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    return is_shown;
}

void ui_menu_bar_end(void)
{
    ImGui::EndMainMenuBar();
}

bool ui_menu_begin(const char *label)
{
    return ImGui::BeginMenu(label);
}

void ui_menu_end(void)
{
    close_popup_if(false);
    ImGui::EndMenu();
}

bool ui_picker_begin(const char *label)
{
    ImGui::SetNextWindowSizeConstraints({280, 0}, {280, FLT_MAX});
    return ImGui::BeginCombo(label, "", ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft);
}

void ui_picker_end(bool closes)
{
    close_popup_if(closes);
    ImGui::EndCombo();
}

bool ui_dialog_begin(const char *title)
{
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::OpenPopup(title);
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, screen, IM_COL32(0, 0, 0, 110));
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({DIALOG_WIDTH, 0});
    return ImGui::BeginPopupModal(title, nullptr,
                                  ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void ui_dialog_end(bool closes)
{
    if (closes) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

bool ui_section(const char *label, bool *is_open)
{
    ImGui::SetNextItemOpen(*is_open);
    *is_open = ImGui::CollapsingHeader(label);
    return *is_open;
}

/* ---- Widgets ---- */

void ui_text(uint32_t colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::AlignTextToFramePadding();
    if (ImGui::GetWindowHeight() > UI_BAR_HEIGHT) {
        ImGui::TextWrappedV(format, arguments);
    } else {
        ImGui::TextV(format, arguments);
    }
    ImGui::PopStyleColor();
    va_end(arguments);
}

void ui_caption(const char *text)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", text);
    ImGui::SameLine(CAPTION_WIDTH);
}

void ui_same_line(void)
{
    ImGui::SameLine();
}

void ui_gap(void)
{
    ImGui::SameLine(0, 22);
}

void ui_separator(void)
{
    ImGui::Separator();
}

void ui_tip(const char *text)
{
    if (ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(DIALOG_WIDTH);
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool ui_menu_item(const char *label, const char *keys, bool is_checked, bool is_enabled)
{
    return ImGui::MenuItem(label, keys, is_checked, is_enabled);
}

bool ui_button(const char *label, float share, bool is_lit)
{
    float spacing = ImGui::GetStyle().ItemSpacing.x;
    float width = share > 0 ? (ImGui::GetContentRegionAvail().x + spacing) * share - spacing : 0;
    for (ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
        ImGui::PushStyleColor(part, ImGui::GetColorU32(is_lit ? ImGuiCol_ButtonActive : part));
    }
    bool is_pressed = ImGui::Button(label, {std::floor(width), 0});
    ImGui::PopStyleColor(2);
    return is_pressed;
}

bool ui_checkbox(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool ui_numbers(const char *label, double *values, int count, double speed)
{
    ImGui::SetNextItemWidth(-FLT_MIN);
    return ImGui::DragScalarN(label, ImGuiDataType_Double, values, count, static_cast<float>(speed),
                              nullptr, nullptr, "%.7g");
}

bool ui_text_field(const char *label, const char *hint, char *text, size_t size, float margin)
{
    ImGui::SetNextItemWidth(-margin - FLT_MIN);
    ImGui::InputTextWithHint(label, hint, text, size, ImGuiInputTextFlags_AutoSelectAll);
    return ImGui::IsItemDeactivatedAfterEdit();
}

void ui_focus_next(void)
{
    ImGui::SetKeyboardFocusHere();
}

void ui_plot(const char *text, const kerf_plot *plot)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    float width = std::max(ImGui::GetContentRegionAvail().x, 1.0f), bottom = at.y + PLOT_HEIGHT;
    float least = std::fmin(plot->bounds.least, 0.0f);
    float scale = (PLOT_HEIGHT - 18) / std::fmax(plot->bounds.most - least, 1e-9f);
    ImGui::Dummy({width, PLOT_HEIGHT});
    list->AddRectFilled(at, {at.x + width, bottom}, ImGui::GetColorU32(ImGuiCol_FrameBg));
    for (uint32_t i = 0; i < plot->width; i++) {
        float step = width / static_cast<float>(plot->width),
              x = at.x + step * static_cast<float>(i);
        const kerf_extent column = plot->columns[i];
        if (!std::isnan(column.most)) {
            float top = bottom - 1 - (column.most - least) * scale;
            list->AddRectFilled({x, top}, {x + step, bottom}, IM_COL32(226, 142, 56, 60));
            list->AddRectFilled({x, top}, {x + step, bottom - (column.least - least) * scale},
                                ACCENT);
        }
    }
    list->AddText({at.x + 4, at.y + 1}, UI_PLAIN, text);
}

/* ---- Lists ---- */

uint32_t ui_list(const char *label, uint32_t count, uint32_t most_rows, uint32_t shown_row,
                 ui_row_maker *make, void *user)
{
    float pitch = ImGui::GetTextLineHeightWithSpacing();
    float height = pitch * static_cast<float>(std::min(std::max(count, 1u), most_rows));
    uint32_t laid_out = 0;
    if (ImGui::BeginChild(label, {0, height})) {
        float top = pitch * static_cast<float>(shown_row), room = ImGui::GetWindowHeight();
        if (shown_row != UI_NO_ROW &&
            (top < ImGui::GetScrollY() || top + pitch > ImGui::GetScrollY() + room)) {
            ImGui::SetScrollY(std::max(top - room / 2, 0.0f));
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(count), pitch);
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++, laid_out++) {
                make(user, static_cast<uint32_t>(i));
            }
        }
    }
    ImGui::EndChild();
    return laid_out;
}

ui_row_event ui_row(const ui_row_look *look)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    float width = ImGui::GetContentRegionAvail().x;
    float into_arrow = ImGui::GetMousePos().x - at.x - INDENT * static_cast<float>(look->depth);
    bool is_on_arrow = look->fold != UI_LEAF && into_arrow < INDENT + 2;
    ui_row_event event = UI_NOTHING;
    ImGui::PushID(static_cast<int>(look->id));
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(128, 80, 32, 255));
    if (ImGui::Selectable("", look->is_selected, ImGuiSelectableFlags_DontClosePopups)) {
        event = is_on_arrow ? UI_FOLD_CLICKED : UI_CLICKED;
    } else if (!is_on_arrow && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0)) {
        event = UI_DOUBLE_CLICKED;
    }
    ImGui::PopStyleColor();
    if (look->may_drag && ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload("row", nullptr, 0);
        ImGui::TextUnformatted(look->text);
        ImGui::EndDragDropSource();
        event = UI_DRAGGED;
    } else if ((look->may_drag || look->may_hold) && ImGui::BeginDragDropTarget()) {
        event = take_drop(look);
        ImGui::EndDragDropTarget();
    }
    ImGui::PopID();
    draw_row(look, at, width);
    return event;
}

/* ---- Under the panels ---- */

void ui_stroke(const float (*points)[2], int count, uint32_t colour, float width)
{
    ImGui::GetBackgroundDrawList()->AddPolyline(as_points(points), count, SHADE, 0, width + 2);
    ImGui::GetBackgroundDrawList()->AddPolyline(as_points(points), count, colour, 0, width);
}

void ui_fill(const float (*points)[2], int count, uint32_t colour)
{
    ImGui::GetBackgroundDrawList()->AddConvexPolyFilled(as_points(points), count, colour);
}

void ui_dot(const float at[2], float radius, uint32_t colour, bool is_square)
{
    for (int layer = 1; layer >= 0; layer--) {
        float reach = radius + static_cast<float>(layer);
        ImGui::GetBackgroundDrawList()->AddRectFilled(
            {at[0] - reach, at[1] - reach}, {at[0] + reach, at[1] + reach}, layer ? SHADE : colour,
            is_square ? 0 : reach);
    }
}

void ui_tag(const float at[2], const char *text)
{
    const ImVec2 size = ImGui::CalcTextSize(text), corner(at[0] + 18, at[1] + 14);
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddRectFilled({corner.x - 4, corner.y - 2},
                        {corner.x + size.x + 4, corner.y + size.y + 2}, SHADE, 3);
    list->AddText(corner, UI_PLAIN, text);
}
