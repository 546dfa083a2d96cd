// What differs between the window on a desktop and in a page.
#pragma once

#include <functional>
#include <string>

#include "workbench/class_link.h"

namespace tutor::gui {

/// A desktop leaves the functions empty: it has files of its own, and no address.
struct Platform {
    workbench::ClassAccess class_access;
    /// The browser's own chooser. What is chosen arrives as a Dropped input.
    std::function<void()> pick_files;
    std::function<void(const std::string& name, const std::string& bytes)> download;
    /// The whole link, for what follows its #.
    std::function<std::string(const std::string& address)> link_to;
};

}  // namespace tutor::gui
