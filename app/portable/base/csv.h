#pragma once

#include <string>
#include <vector>

namespace tutor {

/// CSV that a spreadsheet opens as it is meant: no cell is taken for a formula, and accents survive.
std::string csv_text(const std::vector<std::vector<std::string>>& rows);

}  // namespace tutor
