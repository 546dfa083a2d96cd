// An unsaved edit as it is stored. docs/own-code.md has the format.
#pragma once

#include "storage/storage.h"

namespace tutor::storage {

/// Throws std::runtime_error with the reason, such as "is damaged".
Draft parse_draft(std::string_view bytes);
std::string draft_text(const Draft& draft);

}  // namespace tutor::storage
