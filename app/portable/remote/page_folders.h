// Where a page keeps the course's files, in its own memory. Drafts are stored by these paths, so they stay.
#pragma once

namespace tutor::remote {

constexpr const char* page_data_folder = "/share/cuda-tutor";
/// Deep enough for a lesson that names a program a few folders above its own.
constexpr const char* page_lecturers_folder = "/course/_/_/_/lessons";
constexpr const char* page_own_folder = "/files";

}  // namespace tutor::remote
