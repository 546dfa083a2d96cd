// The structure of a source file, as far as its tokens show it. A finding uses it to name the line on which a
// wrong value was worked out, and to write an edit. It expands no macro, and gives nothing where it is
// unsure.
#pragma once

#include <span>

#include "base/cpp_lexer.h"
#include "trace/trace.h"

namespace tutor::findings {

struct Token : CppToken {
    int line = 0;
    const Token* closer = nullptr;  ///< Of an opening bracket.
    const Token* parent = nullptr;  ///< The innermost bracket that is open here.

    bool is(std::string_view spelling) const { return text == spelling; }
    bool is_word() const { return kind == Kind::word; }
};

/// Neighbouring tokens. A blank token stands before the file's first and after its last.
using Tokens = std::span<const Token>;

/// `int i = VALUE`, `dim3 grid(VALUE)` or `#define N VALUE`.
struct Definition {
    const Token* name = nullptr;
    Tokens value;
};

/// An `if`, a `for` or a `while` that decides whether some code runs.
struct Guard {
    const Token* keyword = nullptr;
    Tokens start;  ///< The first clause of a `for`.
    Tokens condition;
    Tokens body;
    const Token* exit = nullptr;  ///< The `return` in an `if` that comes before that code.

    bool is_loop() const { return !keyword->is("if"); }
};

bool is_one_of(const Token& token, std::initializer_list<std::string_view> spellings);
Tokens inside(const Token& opener);
/// At the separators that are outside any bracket.
std::vector<Tokens> split(Tokens tokens, std::initializer_list<std::string_view> separators);
const Token* find_token(Tokens tokens, std::string_view spelling);
bool holds(Tokens tokens, const Token& token);
/// As written.
std::string_view text_of(Tokens tokens);

class SourceCode {
public:
    SourceCode(int file, std::string_view text);
    SourceCode(const SourceCode&) = delete;

    Tokens all() const { return Tokens(tokens_).subspan(1, tokens_.size() - 2); }
    Tokens line(int number) const;
    Location where(const Token& token) const { return {file_, token.line}; }

    /// Of a call that is made on this line. `<<<` gives a launch's configuration, and `>>>` its arguments.
    std::vector<Tokens> arguments_of(int line, std::string_view function) const;
    /// Inside the braces of the function that holds the token.
    static Tokens function_around(const Token& token);
    /// The nearest one before this use of a name.
    std::optional<Definition> definition_of(const Token& use) const;
    /// Of the names in the expression, then of the names in those, and so on.
    std::vector<Definition> definitions_behind(Tokens expression) const;
    /// Whether the expression, or a definition behind it, has this token.
    bool depends_on(Tokens expression, std::string_view spelling) const;
    /// From the outermost in.
    std::vector<Guard> guards_of(const Token& token) const;
    /// The outermost statement that holds `token` and not `other`, which may be null.
    Tokens statement_apart_from(const Token& token, const Token* other) const;

    Edit replace(Tokens tokens, std::string_view with) const;
    /// These give nothing unless the statement has its lines to itself, in a block.
    std::optional<Edit> insert_before(Tokens statement, std::string_view code) const;
    std::optional<Edit> insert_after(Tokens statement, std::string_view code) const;

private:
    const Token* end_of_statement(const Token* first) const;
    std::string_view indent_of(const Token& token) const;

    int file_;
    std::string_view text_;
    std::vector<Token> tokens_;
};

}  // namespace tutor::findings
