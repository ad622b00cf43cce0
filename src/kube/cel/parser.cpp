// CEL's grammar. No rule with an action is ever backtracked over, so the tree is built on the way.
#include <fmt/core.h>

#include <charconv>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/unescape.hpp>

#include "kube/cel/program.hpp"
#include "support/text.hpp"

namespace podproof::cel {
namespace grammar {
namespace {

using namespace tao::pegtl;

/// Finished expressions wait on one stack, and those that still take operands on another.
class Builder {
 public:
  Builder(std::string_view text, Heap& constants) : text_(text), constants_(constants) {}

  std::size_t offsetOf(const char* place) const { return place - text_.data(); }
  Expr& last() { return done_.back(); }
  Expr& innermost() { return open_.back().first; }

  /// The last `taken` finished expressions are its first operands.
  Expr& open(Op op, std::string_view token, std::size_t taken = 0) {
    if (open_.size() >= limits::nesting) refuseNesting(offsetOf(token.data()));
    open_.emplace_back(Expr{op, offsetOf(token.data()), std::string(token)}, done_.size() - taken);
    return innermost();
  }

  void close() {
    auto [expr, first] = std::move(open_.back());
    open_.pop_back();
    // A chain of && or of || is flat, so that its length is no nesting.
    if ((expr.op == Op::logicalAnd || expr.op == Op::logicalOr) && done_[first].op == expr.op)
      expr = std::move(done_[first]), done_.erase(done_.end() - 2);
    for (std::size_t i = first; i < done_.size(); ++i) {
      expr.height = std::max(expr.height, done_[i].height + 1);
      expr.operands.push_back(std::move(done_[i]));
    }
    if (expr.height > limits::nesting) refuseNesting(expr.at);
    done_.resize(first);
    done_.push_back(std::move(expr));
  }

  /// Parentheses leave nothing in the tree.
  void drop() { open_.pop_back(); }

  void literal(std::string_view token, const Value& value) {
    done_.push_back({.at = offsetOf(token.data()), .value = value});
  }

  void number(std::string_view token) {
    const bool negative = token.starts_with('-'), isUnsigned = (token.back() | ' ') == 'u';
    const bool hex = token.find('x') != std::string_view::npos;
    if (!hex && token.find_first_of(".eE") != std::string_view::npos) {
      double number = 0;
      if (std::from_chars(token.begin(), token.end(), number).ec != std::errc())
        refuse(token, "this number is out of the range of a double");
      return literal(token, real(number));
    }
    std::uint64_t size = 0;
    const auto error =
        std::from_chars(token.begin() + negative + 2 * hex, token.end(), size, hex ? 16 : 10).ec;
    if (error != std::errc() || (!isUnsigned && size > std::uint64_t{INT64_MAX} + negative))
      refuse(token, "this number does not fit in 64 bits");
    if (negative && isUnsigned) refuse(token, "a uint cannot be negative");
    literal(token, isUnsigned ? natural(size)
                              : integer(static_cast<std::int64_t>(negative ? -size : size)));
  }

  void escape(std::string_view token) {
    constexpr std::string_view letters = "abfnrtv", controls = "\a\b\f\n\r\t\v";
    if (token.size() == 2) {
      const std::size_t letter = letters.find(token[1]);
      return append({letter < letters.size() ? &controls[letter] : &token[1], 1});
    }
    const bool isOctal = token[1] <= '3';
    unsigned point = 0;
    std::from_chars(token.begin() + (isOctal ? 1 : 2), token.end(), point, isOctal ? 8 : 16);
    if (!unescape::utf8_append_utf32(string_, point)) refuse(token, "this is no Unicode character");
  }
  void append(std::string_view characters) { string_ += characters; }
  void endString(std::string_view token) {
    literal(token, constants_.string(std::exchange(string_, {})));
  }

  [[noreturn]] void refuse(std::string_view token, std::string cause) const {
    throw Mistake{offsetOf(token.data()), std::move(cause)};
  }

  [[noreturn]] void expected(const char* place, std::string_view wanted) const {
    const std::string_view rest = text_.substr(offsetOf(place));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n", 1)).substr(0, 20);
    constexpr std::pair<std::string_view, std::string_view> habits[] = {
        {"=", "=="}, {"&", "&&"}, {"|", "||"}, {"and", "&&"}, {"or", "||"}, {"not", "!(..)"}};
    std::string cause = rest.empty()
                            ? fmt::format("expected {}, but the rule ends", wanted)
                            : fmt::format("expected {}, found '{}'", wanted, printable(word));
    for (const auto& [theirs, ours] : habits) {
      if (word == theirs) cause += fmt::format("; CEL writes {}", ours);
    }
    if (!rest.empty() && static_cast<unsigned char>(rest[0]) > 0x7F)
      cause += "; outside of strings, only ASCII's letters, spaces and quotes count";
    refuse(rest, cause);
  }

 private:
  std::string_view text_;
  Heap& constants_;
  std::vector<Expr> done_;
  std::vector<std::pair<Expr, std::size_t>> open_;
  std::string string_;
};

// clang-format off
struct Skip : star<sor<space, seq<two<'/'>, until<eolf>>>> {};
template <class Rule> struct Token : seq<Rule, Skip> {};
template <char c> struct Sign : Token<one<c>> {};
template <char c> struct Closing : Sign<c> {
  static constexpr char wanted[] = {'\'', c, '\'', '\0'};
};

/// These begin an expression with the text that `Rule` matches, and end it.
template <Op op, std::size_t taken, class Rule> struct Open : seq<Rule> {};
struct Close : success {};
struct Drop : success {};

struct Digits : plus<digit> {};
struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, Digits> {};
struct Unsigned : opt<one<'u', 'U'>> {};
struct Number : seq<opt<one<'-'>>, sor<seq<string<'0', 'x'>, plus<xdigit>, Unsigned>,
                                       seq<opt<Digits>, one<'.'>, Digits, opt<Exponent>>,
                                       seq<Digits, sor<Exponent, Unsigned>>>> {};

struct EscapeCode : sor<one<'a', 'b', 'f', 'n', 'r', 't', 'v', '"', '\'', '\\', '?', '`'>,
                        seq<range<'0', '3'>, rep<2, odigit>>, seq<one<'x', 'X'>, rep<2, xdigit>>,
                        seq<one<'u'>, rep<4, xdigit>>, seq<one<'U'>, rep<8, xdigit>>> {
  static constexpr auto wanted = R"(an escape such as \n or \\ (a pattern is easier as r'..'))";
};
struct Escape : if_must<one<'\\'>, EscapeCode> {};
struct Character : utf8::any {};
template <class Quote> struct EndQuote : Quote {
  static constexpr auto wanted = "the string's closing quote";
};
template <class Quote, class Stop, class Part>
struct Quoted : seq<Quote, star<not_at<sor<Quote, Stop>>, Part>, must<EndQuote<Quote>>> {};
template <char quote, class Part>
struct QuotedBy : sor<Quoted<three<quote>, eof, Part>, Quoted<one<quote>, one<'\n', '\r'>, Part>> {};
template <class Part> struct AnyQuoted : sor<QuotedBy<'"', Part>, QuotedBy<'\'', Part>> {};
struct String : sor<seq<one<'r', 'R'>, AnyQuoted<Character>>, AnyQuoted<sor<Escape, Character>>> {};
struct Bytes : seq<one<'b', 'B'>, opt<one<'r', 'R'>>, one<'"', '\''>> {};

struct Expression;
struct LeftOut : success {};
struct Item : sor<seq<Sign<'?'>, must<Expression>, LeftOut>, Expression> {};
struct EntryValue : seq<must<Closing<':'>>, must<Expression>> {};
struct Entry : sor<seq<Sign<'?'>, must<Expression>, EntryValue, LeftOut>,
                   seq<Expression, EntryValue>> {};
template <Op op, char first, class Part, char last>
struct Aggregate : seq<Token<Open<op, 0, one<first>>>, opt<list<Part, Sign<','>>>, opt<Sign<','>>,
                       must<Closing<last>>, Close> {};
struct Group : seq<Token<Open<Op::list, 0, one<'('>>>, must<Expression>, must<Closing<')'>>, Drop> {};

struct Called : Sign<'('> {};
struct Arguments : seq<Called, opt<Expression, star<Sign<','>, must<Expression>>>,
                       must<Closing<')'>>> {};
struct Named : seq<Token<Open<Op::variable, 0, identifier>>, opt<Arguments>, Close> {};
struct Primary : sor<Token<Number>, Token<String>, Bytes, Named, Group,
                     Aggregate<Op::list, '[', Item, ']'>, Aggregate<Op::map, '{', Entry, '}'>> {};

struct Backquoted : plus<sor<identifier_other, one<'.', '-', '/', ' '>>> {};
struct FieldName : sor<Token<Open<Op::select, 1, identifier>>,
                       seq<one<'`'>, Open<Op::select, 1, Backquoted>, must<Closing<'`'>>>> {
  static constexpr auto wanted = "the name of a field or of a function";
};
struct WasOptional : success {};
struct Selection : seq<Sign<'.'>, sor<seq<Sign<'?'>, must<FieldName>, WasOptional>,
                                      seq<must<FieldName>, opt<Arguments>>>, Close> {};
struct Index : seq<Token<Open<Op::index, 1, one<'['>>>, opt<Sign<'?'>, WasOptional>,
                   must<Expression>, must<Closing<']'>>, Close> {};

struct Operand { static constexpr auto wanted = "a value"; };
struct Unary : Operand, sor<seq<Primary, star<sor<Selection, Index>>>,
                            seq<Token<Open<Op::call, 0, one<'!', '-'>>>, must<Unary>, Close>> {};
template <Op op, class Operator, class Tighter>
struct Chain : Operand, seq<Tighter, star<Token<Open<op, 1, Operator>>, must<Tighter>, Close>> {};
struct Product : Chain<Op::call, one<'*', '/', '%'>, Unary> {};
struct Sum : Chain<Op::call, one<'+', '-'>, Product> {};
struct Relation : Chain<Op::call, sor<seq<one<'=', '!', '<', '>'>, one<'='>>, one<'<', '>'>,
                                      keyword<'i', 'n'>>, Sum> {};
struct Conjunction : Chain<Op::logicalAnd, two<'&'>, Relation> {};
struct Disjunction : Chain<Op::logicalOr, two<'|'>, Conjunction> {};
struct Expression : Operand, seq<Disjunction, opt<Token<Open<Op::conditional, 1, one<'?'>>>,
                                                  must<Disjunction>, EntryValue, Close>> {};
struct End : eof { static constexpr auto wanted = "an operator or the end of the rule"; };
struct Whole : seq<Skip, must<Expression>, must<End>> {};
// clang-format on

using Text = std::string_view;

template <Op op, std::size_t taken, class Rule>
void act(Open<op, taken, Rule>, Text token, Builder& tree) {
  tree.open(op, token, taken);
}
void act(Close, Text, Builder& tree) { tree.close(); }
void act(Drop, Text, Builder& tree) { tree.drop(); }
void act(Number, Text token, Builder& tree) { tree.number(token); }
void act(Escape, Text token, Builder& tree) { tree.escape(token); }
void act(Character, Text token, Builder& tree) { tree.append(token); }
void act(String, Text token, Builder& tree) { tree.endString(token); }
void act(Bytes, Text token, Builder& tree) { tree.refuse(token, "bytes are not supported"); }
void act(LeftOut, Text, Builder& tree) { tree.last().mayBeLeftOut = true; }
void act(WasOptional, Text, Builder& tree) { tree.innermost().asksOptional = true; }
void act(Called, Text, Builder& tree) {
  Expr& named = tree.innermost();
  named.isMethod = std::exchange(named.op, Op::call) == Op::select;
}

template <class Rule>
concept Acts = requires(Builder& tree) {
  act(Rule(), Text(), tree);
};

template <class Rule>
struct Action : nothing<Rule> {};

template <Acts Rule>
struct Action<Rule> {
  template <class Input>
  static void apply(const Input& input, Builder& tree) {
    act(Rule(), input.string_view(), tree);
  }
};

template <class Rule>
struct Control : normal<Rule> {
  template <class Input>
  [[noreturn]] static void raise(const Input& input, Builder& tree) {
    tree.expected(input.current(), Rule::wanted);
  }
};

}  // namespace
}  // namespace grammar

void refuseNesting(std::size_t at) {
  throw Mistake{at,
                fmt::format("nested deeper than {} levels, which is the limit", limits::nesting)};
}

void parse(std::string_view text, Program& program) {
  grammar::Builder tree(text, program.constants);
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text.data(), text.size(), "");
  tao::pegtl::parse<grammar::Whole, grammar::Action, grammar::Control>(input, tree);
  program.root = std::move(tree.last());
}

}  // namespace podproof::cel
