// What is open and where the user is in it, as the part of a link after its #.
#pragma once

#include "workbench/course_state.h"

namespace tutor::workbench {

/// "lesson=wrong-way&page=3&set=n%3D12&at=cudaMalloc". docs/server-protocol.md lists the parts.
std::string address_of(Workbench& bench, CourseState& course);

/// The part that a browser's Back button goes by: what is open, and its page.
std::string page_address_of(Workbench& bench, CourseState& course);

/// One that also holds the open program's text, if that is the user's own or has been edited. Throws
/// BadSource for a program that cannot be made one file.
std::string address_with_program(Workbench& bench, CourseState& course);

/// The value of one part; empty if there is none.
std::string address_part(std::string_view address, std::string_view name);

/// Keeps a file that an address carried, and returns where it is.
using KeepFile = std::function<std::filesystem::path(const std::string& name, const std::string& text)>;

/// Goes as near to it as it can. Without `keep`, an address that names a file is passed over. False if it
/// names nothing to open. Throws std::runtime_error, with words for the user, if what it names is not here.
bool go_to_address(std::string_view address, Workbench& bench, CourseState& course,
                   const KeepFile& keep = {});

}  // namespace tutor::workbench
