#include "trace/nvcc_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace tutor {
namespace {

namespace fs = std::filesystem;
using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) {
    return std::ranges::find(names, word) != names.end();
}

bool sets_optimisation(std::string_view word) {
    return word.starts_with("-O") || word == "-g" || word == "-fomit-frame-pointer" ||
           word.starts_with("-flto");
}

/// The lowest that it names, as in "arch=compute_80,code=sm_86". 0 for "native" and "all".
int architecture_in(std::string_view value) {
    int lowest = 0;
    for (const std::string_view word : split_words(value, "=,[]\"")) {
        int number = 0;
        if (word.starts_with("sm_") || word.starts_with("compute_"))
            std::from_chars(word.data() + word.find('_') + 1, word.data() + word.size(), number);
        if (number != 0 && (lowest == 0 || number < lowest)) lowest = number;
    }
    return lowest;
}

class WordParser {
public:
    WordParser(std::span<const std::string> words, const fs::path& from, const fs::path& main_folder)
        : words_(words), from_(from), main_folder_(main_folder) {}

    BuildOptions parse() && {
        while (!words_.empty()) take_word();
        return std::move(options_);
    }

private:
    std::string next() {
        std::string word = words_.front();
        words_ = words_.subspan(1);
        return word;
    }

    /// For `-name value` and `-name=value`, and with one letter `-Nvalue` too.
    std::optional<std::string> value_of(Names names) {
        for (const std::string_view name : names) {
            if (word_ == name) {
                if (words_.empty()) throw BadSource(fmt::format("nvcc's {} needs a value after it", name));
                return next();
            }
            if (!word_.starts_with(name)) continue;
            if (word_[name.size()] == '=') return word_.substr(name.size() + 1);
            if (name.size() == 2) return word_.substr(2);
        }
        return std::nullopt;
    }

    std::string rebased(const fs::path& path) const {
        const fs::path whole = (from_ / path).lexically_normal();
        const fs::path name = main_folder_.empty() ? whole : whole.lexically_relative(main_folder_);
        // A folder of the system's is no part of the program, and is used where it is.
        const bool is_installed =
            !is_source_name(path) && name.string().starts_with("..") &&
            (whole.string().starts_with("/usr/") || whole.string().starts_with("/opt/"));
        return is_installed || name.empty() ? whole : name;
    }

    void take_host_flags(std::string_view list) {
        for (const std::string_view flag : split_words(list, ", \"")) {
            if (flag.starts_with("-fopenmp")) {
                options_.openmp = true;
            } else if (!sets_optimisation(flag)) {
                options_.flags.push_back(fmt::format("-Xcompiler={}", flag));
            }
        }
    }

    void take_word() {
        word_ = next();
        if (!word_.starts_with('-')) {
            if (!is_source_name(word_))
                throw BadSource(fmt::format("{} is no .cu, .cpp or .c file, and no option of nvcc's", word_));
            options_.files.push_back(rebased(word_));
        } else if (word_ == "-dc" || word_ == "--device-c" || word_ == "-rdc") {
            options_.relocatable = words_.empty() || words_.front() != "false";
            if (!words_.empty() && is_one_of(words_.front(), {"true", "false"})) next();
        } else if (word_.starts_with("-fopenmp")) {
            options_.openmp = true;
        } else if (const auto language = word_ == "-x" || word_.starts_with("-x=") || word_.starts_with("--x")
                                             ? value_of({"-x", "--x"})
                                             : std::nullopt) {
            if (*language == "cu") options_.flags.emplace_back(all_files_are_cuda);
        } else if (!is_dropped()) {
            take_option();
        }
    }

    bool is_dropped() {
        return sets_optimisation(word_) ||
               is_one_of(word_, {"-G", "--device-debug", "--debug", "-lineinfo", "--generate-line-info", "-c",
                                 "--compile", "-run", "--run", "-MD", "-MMD", "-m64"}) ||
               value_of({"--output-file", "--optimize", "-cudart", "--cudart", "-MT", "-MF", "-code",
                         "--gpu-code"}) ||
               (word_ == "-o" && value_of({word_}));
    }

    void take_option() {
        if (const auto folders = value_of({"-I", "--include-path", "-isystem"})) {
            for (const std::string_view folder : split_words(*folders, ","))
                options_.include_folders.push_back(rebased(folder));
        } else if (const auto define = value_of({"-D", "--define-macro"})) {
            options_.defines.push_back(*define);
        } else if (const auto folder = value_of({"-L", "--library-path"})) {
            options_.library_folders.push_back((from_ / *folder).lexically_normal());
        } else if (const auto names = value_of({"-l", "--library"})) {
            for (const std::string_view name : split_words(*names, ","))
                options_.libraries.emplace_back(name);
        } else if (const auto gpus =
                       value_of({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
            const int named = architecture_in(*gpus);
            if (named != 0 && (options_.architecture == 0 || named < options_.architecture))
                options_.architecture = named;
        } else if (const auto setting = value_of({"-rdc", "--relocatable-device-code"})) {
            options_.relocatable = *setting == "true";
        } else if (const auto host_flags = value_of({"-Xcompiler", "--compiler-options"})) {
            take_host_flags(*host_flags);
        } else {
            // Its value must not be taken for a file.
            const bool has_value = !contains(word_, "=") && !words_.empty() &&
                                   !is_source_name(words_.front()) &&
                                   (word_.starts_with("-X") || !words_.front().starts_with('-'));
            options_.flags.push_back(has_value ? word_ + "=" + next() : word_);
        }
    }

    std::span<const std::string> words_;
    const fs::path& from_;
    const fs::path& main_folder_;
    std::string word_;
    BuildOptions options_;
};

}  // namespace

bool is_source_name(const fs::path& file) {
    return is_one_of(lower_case(file.extension().string()), {".cu", ".cpp", ".cc", ".cxx", ".c"});
}

BuildOptions parse_nvcc_words(std::span<const std::string> words, const fs::path& from,
                              const fs::path& main_folder) {
    return WordParser(words, from, main_folder).parse();
}

std::vector<std::string> nvcc_words(const BuildOptions& options) {
    std::vector<std::string> words;
    const auto add = [&](const char* flag, const std::vector<std::string>& values) {
        for (const std::string& value : values) words.push_back(flag + value);
    };
    for (const std::string& file : options.files) words.push_back(file.starts_with('-') ? "./" + file : file);
    add("-I", options.include_folders);
    add("-D", options.defines);
    if (options.architecture != 0) words.push_back(fmt::format("-arch=sm_{}", options.architecture));
    if (options.relocatable) words.emplace_back("-rdc=true");
    if (options.openmp) words.emplace_back("-Xcompiler=-fopenmp");
    add("", options.flags);
    add("-L", options.library_folders);
    add("-l", options.libraries);
    return words;
}

}  // namespace tutor
