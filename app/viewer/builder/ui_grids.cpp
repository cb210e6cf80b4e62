/* The widgets that lie in rows and columns: tables of fields, and tiles. */
#include "builder/ui.h"

#include <imgui.h>

#include <algorithm>
#include <cstring>

namespace
{

const float CELL_CAPTION_WIDTH = 46, CELL_GAP = 3, TILE_SIZE = UI_TILE_SIZE, TILE_BORDER = 2;

ImVec2 tile_size()
{
    return {TILE_SIZE + 2 * TILE_BORDER, TILE_SIZE + 2 * TILE_BORDER + ImGui::GetTextLineHeight()};
}

} // namespace

void ui_scope_begin(uint32_t id)
{
    ImGui::PushID(static_cast<int>(id));
}

void ui_scope_end(void)
{
    ImGui::PopID();
}

/* ---- Tables ---- */

uint32_t ui_table(const char *label, uint32_t count, uint32_t most_rows, ui_row_maker *make,
                  void *user)
{
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {CELL_GAP, CELL_GAP});
    float pitch = ImGui::GetFrameHeightWithSpacing();
    uint32_t laid_out = 0;
    if (ImGui::BeginChild(label,
                          {0, pitch * static_cast<float>(std::min(std::max(count, 1u), most_rows))},
                          false, ImGuiWindowFlags_NavFlattened)) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(count), pitch);
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++, laid_out++) {
                make(user, static_cast<uint32_t>(i));
            }
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    return laid_out;
}

bool ui_text_cell(const char *label, const char *hint, char *text, size_t size, float width)
{
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint(label, hint, text, size, ImGuiInputTextFlags_AutoSelectAll);
    return ImGui::IsItemDeactivated();
}

void ui_fixed_cell(const char *label, char *text, float width)
{
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleColor(ImGuiCol_Text, UI_FAINT);
    ImGui::InputText(label, text, std::strlen(text) + 1, ImGuiInputTextFlags_ReadOnly);
    ImGui::PopStyleColor();
}

bool ui_number_cells(const char *caption, double *values, int count, double speed, float margin)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", caption);
    ImGui::SameLine(std::max(CELL_CAPTION_WIDTH, ImGui::GetItemRectSize().x + CELL_GAP));
    ImGui::SetNextItemWidth(-margin - FLT_MIN);
    return ImGui::DragScalarN("##cells", ImGuiDataType_Double, values, count,
                              static_cast<float>(speed), nullptr, nullptr, "%.7g");
}

bool ui_small_button(const char *label, uint32_t id, const char *tip)
{
    ImGui::SameLine(0, CELL_GAP);
    ImGui::PushID(static_cast<int>(id));
    bool is_pressed = ImGui::Button(label, {UI_SMALL_BUTTON_ROOM - CELL_GAP, 0});
    ImGui::PopID();
    ui_tip(tip);
    return is_pressed;
}

/* ---- Tiles ---- */

uint32_t ui_tiles(const char *label, uint32_t count, ui_row_maker *make, void *user)
{
    uint32_t laid_out = 0;
    if (ImGui::BeginChild(label, {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar)) {
        const ImVec2 gap = ImGui::GetStyle().ItemSpacing, size = tile_size();
        float fitting = (ImGui::GetContentRegionAvail().x + gap.x) / (size.x + gap.x);
        uint32_t across = static_cast<uint32_t>(std::max(fitting, 1.0f));
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>((count + across - 1) / across), size.y + gap.y);
        while (clipper.Step()) {
            uint32_t end = std::min(static_cast<uint32_t>(clipper.DisplayEnd) * across, count);
            for (uint32_t i = static_cast<uint32_t>(clipper.DisplayStart) * across; i < end;
                 i++, laid_out++) {
                if (i % across > 0) {
                    ImGui::SameLine();
                }
                make(user, i);
            }
        }
    }
    ImGui::EndChild();
    return laid_out;
}

bool ui_tile(const ui_tile_look *look)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 at = ImGui::GetCursorScreenPos(), size = tile_size();
    ImGui::PushID(static_cast<int>(look->id));
    bool is_pressed = ImGui::InvisibleButton("tile", size);
    ImGui::PopID();
    if (look->is_selected || ImGui::IsItemHovered()) {
        list->AddRectFilled(
            at, {at.x + size.x, at.y + size.y},
            ImGui::GetColorU32(look->is_selected ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered),
            3);
    }
    const float middle[2] = {at.x + size.x / 2, at.y + size.x / 2}, whole = TILE_SIZE / 2.0f;
    const float aspect = look->image ? look->aspect : 1;
    const float half[2] = {whole * std::min(aspect, 1.0f), whole / std::max(aspect, 1.0f)};
    const ImVec2 low(middle[0] - half[0], middle[1] - half[1]),
        high(middle[0] + half[0], middle[1] + half[1]);
    if (look->image) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's backend takes a name as a pointer */
        list->AddImage(reinterpret_cast<ImTextureID>(static_cast<uintptr_t>(look->image)), low,
                       high, {look->low[0], look->low[1]}, {look->high[0], look->high[1]});
    } else {
        list->AddRectFilled(low, high, look->colour);
    }
    const ImVec4 room(at.x, at.y, at.x + size.x - TILE_BORDER, at.y + size.y);
    float indent = std::max((size.x - ImGui::CalcTextSize(look->text).x) / 2, TILE_BORDER);
    list->AddText(nullptr, 0, {at.x + indent, at.y + size.x - 1}, UI_PLAIN, look->text, nullptr, 0,
                  &room);
    return is_pressed;
}
