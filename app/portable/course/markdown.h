// Markdown as data, for the window and the export to paint.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutor::course {

/// Text in one style. Only a code block's text, or a hard break, holds a newline.
struct TextRun {
    std::string text;
    bool bold = false;
    bool italic = false;
    bool code = false;

    bool operator==(const TextRun&) const = default;
};

struct MarkdownBlock {
    enum class Kind { paragraph, heading, list_item, code, table_row };
    Kind kind = Kind::paragraph;
    int level = 0;   ///< A heading's level, or a list item's depth, from 1.
    int number = 0;  ///< Of an item in a numbered list; 0 for a bullet.
    std::vector<TextRun> runs;
    /// A table's row has these in place of `runs`. Its level is 1 if it is the heading, which starts a table.
    std::vector<std::vector<TextRun>> cells;

    bool operator==(const MarkdownBlock&) const = default;
};

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown);

/// What the text holds that is not drawn as it is meant: "an image", "a link".
std::vector<std::string> undrawn_parts(std::string_view markdown);

/// How many lists, quotes and emphases lie inside one another, at most.
int markdown_nesting(std::string_view markdown);

/// A line for each block, without styles.
std::string plain_text(const std::vector<MarkdownBlock>& blocks);

}  // namespace tutor::course
