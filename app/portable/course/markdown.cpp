#include "course/markdown.h"

#include <md4c.h>

#include <algorithm>
#include <set>

namespace tutor::course {
namespace {

/// Turns md4c's nested events into a flat list of blocks.
class BlockCollector {
public:
    void enter(MD_BLOCKTYPE type, const void* detail) {
        if (is_container(type)) deepen(1);
        if (type == MD_BLOCK_UL) next_numbers_.push_back(0);
        if (type == MD_BLOCK_OL)
            next_numbers_.push_back(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start);
        if (type == MD_BLOCK_H)
            open(MarkdownBlock::Kind::heading, static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level);
        if (type == MD_BLOCK_CODE) open(MarkdownBlock::Kind::code, 0);
        if (type == MD_BLOCK_HR) undrawn_.insert("a horizontal rule");
        if (type == MD_BLOCK_TR) open(MarkdownBlock::Kind::table_row, 0);
        if (type == MD_BLOCK_TH) blocks_.back().level = 1;
        if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
            blocks_.back().cells.emplace_back();
            is_open_ = true;
        }
        if (type == MD_BLOCK_LI) {
            open(MarkdownBlock::Kind::list_item, next_numbers_.size());
            if (next_numbers_.back() != 0) blocks_.back().number = next_numbers_.back()++;
        }
    }

    void leave(MD_BLOCKTYPE type) {
        if (is_container(type)) deepen(-1);
        if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) next_numbers_.pop_back();
        if (type == MD_BLOCK_CODE && !blocks_.back().runs.empty()) blocks_.back().runs.back().text.pop_back();
        is_open_ = false;
    }

    void nest(MD_SPANTYPE type, int change) {
        deepen(change);
        if (type == MD_SPAN_STRONG) bold_ += change;
        if (type == MD_SPAN_EM) italic_ += change;
        if (type == MD_SPAN_CODE) code_ += change;
        if (type == MD_SPAN_A) undrawn_.insert("a link");
        if (type == MD_SPAN_IMG) {
            undrawn_.insert("an image");
            add(MD_TEXT_NORMAL, change > 0 ? "[An image that cannot be shown: " : "]");
        }
    }

    void add(MD_TEXTTYPE type, std::string_view text) {
        if (!is_open_) open(MarkdownBlock::Kind::paragraph, 0);
        if (type == MD_TEXT_SOFTBR) text = " ";
        const TextRun style = {
            .bold = bold_ > 0, .italic = italic_ > 0, .code = code_ > 0 || type == MD_TEXT_CODE};
        MarkdownBlock& block = blocks_.back();
        std::vector<TextRun>& runs = block.cells.empty() ? block.runs : block.cells.back();
        if (runs.empty() || runs.back().bold != style.bold || runs.back().italic != style.italic ||
            runs.back().code != style.code) {
            runs.push_back(style);
        }
        runs.back().text += text;
    }

    std::vector<MarkdownBlock> take() { return std::move(blocks_); }
    int deepest() const { return deepest_; }
    std::vector<std::string> undrawn() const { return {undrawn_.begin(), undrawn_.end()}; }

private:
    static bool is_container(MD_BLOCKTYPE type) { return type == MD_BLOCK_LI || type == MD_BLOCK_QUOTE; }

    void deepen(int change) {
        depth_ += change;
        deepest_ = std::max(deepest_, depth_);
    }

    void open(MarkdownBlock::Kind kind, std::size_t level) {
        blocks_.push_back({.kind = kind, .level = static_cast<int>(level)});
        is_open_ = true;
    }

    std::vector<MarkdownBlock> blocks_;
    std::vector<unsigned> next_numbers_;  ///< For each open list; 0 for bullets.
    std::set<std::string> undrawn_;
    bool is_open_ = false;
    int bold_ = 0;
    int italic_ = 0;
    int code_ = 0;
    int depth_ = 0;
    int deepest_ = 0;
};

/// Makes a member function an md4c callback.
template <auto Member, typename... Arguments>
int tell(void* collector, Arguments... arguments) {
    (static_cast<BlockCollector*>(collector)->*Member)(arguments...);
    return 0;
}

BlockCollector collect_blocks(std::string_view markdown) {
    using Collector = BlockCollector;
    // Without HTML, `kernel<<<1, 1>>>` and `vector<float>` stay text.
    const MD_PARSER parser = {
        .flags = MD_FLAG_NOHTML | MD_FLAG_TABLES,
        .enter_block = [](MD_BLOCKTYPE type, void* detail,
                          void* to) { return tell<&Collector::enter>(to, type, detail); },
        .leave_block = [](MD_BLOCKTYPE type, void*, void* to) { return tell<&Collector::leave>(to, type); },
        .enter_span = [](MD_SPANTYPE type, void*, void* to) { return tell<&Collector::nest>(to, type, 1); },
        .leave_span = [](MD_SPANTYPE type, void*, void* to) { return tell<&Collector::nest>(to, type, -1); },
        .text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size,
                   void* to) { return tell<&Collector::add>(to, type, std::string_view(text, size)); }};
    Collector collector;
    md_parse(markdown.data(), markdown.size(), &parser, &collector);
    return collector;
}

}  // namespace

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown) {
    return collect_blocks(markdown).take();
}

std::vector<std::string> undrawn_parts(std::string_view markdown) {
    return collect_blocks(markdown).undrawn();
}

int markdown_nesting(std::string_view markdown) {
    return collect_blocks(markdown).deepest();
}

std::string plain_text(const std::vector<MarkdownBlock>& blocks) {
    std::string text;
    for (const MarkdownBlock& block : blocks) {
        for (const TextRun& run : block.runs) text += run.text;
        for (const std::vector<TextRun>& cell : block.cells) {
            if (&cell != block.cells.data()) text += " | ";
            for (const TextRun& run : cell) text += run.text;
        }
        text += '\n';
    }
    return text;
}

}  // namespace tutor::course
