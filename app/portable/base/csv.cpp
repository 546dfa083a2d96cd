#include "base/csv.h"

#include <algorithm>

#include "base/text.h"

namespace tutor {
namespace {

std::string csv_cell(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    text = trim(normalize_text(text).value_or(""));
    if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    return '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string csv_text(const std::vector<std::vector<std::string>>& rows) {
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        for (const std::string& cell : row)
            text.append(&cell == row.data() ? "" : ",").append(csv_cell(cell));
        text += "\r\n";
    }
    // Without the mark, Excel reads UTF-8 as Latin-1.
    const bool plain = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
    return plain ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace tutor
