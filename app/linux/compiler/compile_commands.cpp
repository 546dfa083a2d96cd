#include "compiler/compile_commands.h"

#include <fmt/core.h>
#include <rapidjson/document.h>

#include <algorithm>

#include "base/files.h"
#include "base/shell_words.h"
#include "compiler/compiler.h"
#include "trace/nvcc_words.h"

namespace tutor::compiler {
namespace {

namespace fs = std::filesystem;

constexpr int folders_searched = 4;
constexpr std::uint64_t most_database_bytes = 64 << 20;

struct CompileCommand {
    fs::path folder;
    fs::path file;
    std::vector<std::string> words;  ///< Without the compiler.
};

std::string text_of(const rapidjson::Value& entry, const char* name) {
    const auto found = entry.FindMember(name);
    return found != entry.MemberEnd() && found->value.IsString() ? found->value.GetString() : "";
}

std::vector<CompileCommand> read_compile_commands(const fs::path& database) {
    rapidjson::Document json;
    json.Parse<rapidjson::kParseIterativeFlag>(storage::read_source(database, most_database_bytes).c_str());
    if (json.HasParseError() || !json.IsArray())
        throw BadSource(fmt::format("{} is no list of compile commands", database.string()));
    std::vector<CompileCommand> commands;
    for (const rapidjson::Value& entry : json.GetArray()) {
        if (!entry.IsObject()) continue;
        const fs::path folder = database.parent_path() / text_of(entry, "directory");
        CompileCommand command{folder, (folder / text_of(entry, "file")).lexically_normal(),
                               split_shell_words(text_of(entry, "command"))};
        if (entry.HasMember("arguments") && entry["arguments"].IsArray()) {
            command.words.clear();
            for (const rapidjson::Value& word : entry["arguments"].GetArray())
                command.words.emplace_back(word.IsString() ? word.GetString() : "");
        }
        if (command.words.empty()) continue;
        command.words.erase(command.words.begin());
        commands.push_back(std::move(command));
    }
    return commands;
}

/// CMake puts a program's objects below `NAME.dir`. Empty for any other command.
fs::path target_of(const CompileCommand& command) {
    const auto flag = std::ranges::find(command.words, "-o");
    if (command.words.end() - flag < 2) return {};
    const std::size_t end = flag[1].find(".dir/");
    return end == std::string::npos ? fs::path() : command.folder / flag[1].substr(0, end);
}

/// With the words of each `--options-file` in its place, which is where CMake keeps the include folders.
BuildOptions options_of(const CompileCommand& command, const fs::path& main_folder) {
    std::vector<std::string> words;
    for (auto word = command.words.begin(); word != command.words.end(); ++word) {
        if (*word == "--options-file" && word + 1 != command.words.end()) {
            std::ranges::move(split_shell_words(storage::read_source(command.folder / *++word)),
                              std::back_inserter(words));
        } else {
            words.push_back(*word);
        }
    }
    BuildOptions options = parse_nvcc_words(words, command.folder, main_folder);
    options.files.clear();
    // CMake says so of every .cu file, and does not mean it for the others.
    if (command.file.extension() == ".cu") std::erase(options.flags, all_files_are_cuda);
    return options;
}

void add_missing(std::vector<std::string>& list, const std::vector<std::string>& more) {
    for (const std::string& item : more) {
        if (std::ranges::count(list, item) == 0) list.push_back(item);
    }
}

std::optional<BuildOptions> options_in(const fs::path& database, const fs::path& file) {
    const std::vector<CompileCommand> commands = read_compile_commands(database);
    const auto own = std::ranges::find_if(commands, [&](const CompileCommand& command) {
        std::error_code absent;
        return command.file.filename() == file.filename() && fs::equivalent(command.file, file, absent);
    });
    if (own == commands.end()) return std::nullopt;
    const fs::path folder = own->file.parent_path();
    BuildOptions options = options_of(*own, folder);
    const fs::path target = target_of(*own);
    for (const CompileCommand& other : commands) {
        if (target.empty() || other.file == own->file || target_of(other) != target) continue;
        const BuildOptions more = options_of(other, folder);
        options.files.push_back(other.file.lexically_relative(folder));
        add_missing(options.include_folders, more.include_folders);
        add_missing(options.defines, more.defines);
        if (other.file.extension() == ".cu") add_missing(options.flags, more.flags);
        options.architecture = std::max(options.architecture, more.architecture);
        options.relocatable |= more.relocatable;
        options.openmp |= more.openmp;
    }
    // The commands for .cpp files are the host compiler's.
    if (!options.flags.empty()) add_missing(options.flags, {"-forward-unknown-to-host-compiler"});
    return options;
}

}  // namespace

std::optional<BuildOptions> options_from_compile_commands(const fs::path& file) {
    std::error_code absent;
    fs::path folder = fs::absolute(file, absent).lexically_normal();
    for (int level = 0; level < folders_searched; ++level) {
        folder = folder.parent_path();
        // Anybody could have put one in a folder such as /tmp, and its flags can run programs.
        if ((fs::status(folder, absent).permissions() & fs::perms::sticky_bit) != fs::perms::none) break;
        for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
            if (!fs::is_regular_file(folder / name, absent)) continue;
            if (auto options = options_in(folder / name, file)) return options;
        }
    }
    return std::nullopt;
}

}  // namespace tutor::compiler
