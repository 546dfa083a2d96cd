// A lesson's page: its title, its text, and the way to the other pages.
#pragma once

#include "course/lesson.h"
#include "course/markdown.h"
#include "gui/basics/canvas.h"

namespace tutor::gui {

struct PageView {
    const course::Lesson& lesson;
    int page = 0;
    const std::vector<course::MarkdownBlock>& text;
    const course::Lesson* next = nullptr;
    bool has_buttons = true;
};

/// What it takes to show the whole page.
float page_height(const Canvas& window, float width, const PageView& view);

/// Returns the page asked for. The one after the last stands for the next lesson.
std::optional<int> draw_page(const Canvas& window, const Rect& rect, const PageView& view);

}  // namespace tutor::gui
