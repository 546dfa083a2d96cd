// Lesson text and source code as HTML.
#pragma once

#include <set>
#include <vector>

#include "course/markdown.h"
#include "course/outline.h"
#include "export/markup.h"

namespace tutor::exporting {

/// Its headings start at h4, below the page's title.
Markup prose_html(const std::vector<course::MarkdownBlock>& blocks);

/// The words alone, for a place that takes no paragraphs.
Markup phrase_html(const std::vector<course::MarkdownBlock>& blocks);

/// A numbered list of highlighted lines. Of a very long file, only the lines around `visited` are sure to be
/// there.
Markup listing_html(std::string_view source, const std::set<int>& visited, const std::vector<int>& marked,
                    std::span<const course::Fold> folds = {});

}  // namespace tutor::exporting
