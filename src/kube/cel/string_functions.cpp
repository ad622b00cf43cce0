// Strings are UTF-8, and rules count them in code points.
#include <algorithm>

#include "kube/cel/functions.hpp"

namespace podproof::cel {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

std::int64_t lengthOf(std::string_view text) {
  return std::ranges::count_if(text, startsCharacter);
}

/// In bytes. The size of the text for an index past its end.
std::size_t offsetOf(std::string_view text, std::int64_t index) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (startsCharacter(text[at]) && index-- == 0) return at;
  }
  return text.size();
}

Value outOfRange(std::int64_t index, Heap& heap) {
  return heap.failure("index out of range: ", std::to_string(index));
}

void chargeSearch(const Value* operands, Heap& heap) {
  heap.charge(std::size_t{operands[0].size} * operands[1].size / 1000);
}

Value substring(std::string_view text, std::int64_t start, std::int64_t end, Heap& heap) {
  if (start < 0 || start > end) return outOfRange(start, heap);
  if (end > lengthOf(text)) return outOfRange(end, heap);
  return viewOf(text.substr(0, offsetOf(text, end)).substr(offsetOf(text, start)));
}

Value charAt(const Value* operands, Heap& heap) {
  const std::int64_t index = operands[1].whole, length = lengthOf(operands[0].text());
  return substring(operands[0].text(), index, index < length ? index + 1 : length, heap);
}

Value indexOf(const Value* operands, std::int64_t from, bool backwards, Heap& heap) {
  const std::string_view text = operands[0].text(), wanted = operands[1].text();
  if (from < 0) return outOfRange(from, heap);
  chargeSearch(operands, heap);
  const std::size_t start = offsetOf(text, from);
  if (start == text.size() && !wanted.empty()) return integer(-1);
  const std::size_t found = backwards ? text.rfind(wanted, start) : text.find(wanted, start);
  return integer(found == nowhere ? -1 : lengthOf(text.substr(0, found)));
}

Value lastIndexOf(const Value* operands, Heap& heap) {
  const std::int64_t last = lengthOf(operands[0].text()) - lengthOf(operands[1].text());
  return last < 0 ? integer(-1) : indexOf(operands, last, true, heap);
}

/// The parts between the first `most` occurrences of operand 1, or between all if it is negative.
/// An empty one occurs before each character, and at the end.
std::vector<Value> partsAround(const Value* operands, std::int64_t most, Heap& heap) {
  const std::string_view text = operands[0].text(), separator = operands[1].text();
  chargeSearch(operands, heap);
  std::vector<Value> parts;
  std::size_t start = 0;
  for (std::size_t from = 0; std::ssize(parts) != most;) {
    const std::size_t found = text.find(separator, from);
    if (found == nowhere) break;
    from = found + std::max<std::size_t>(separator.size(), 1);
    if (found < text.size() && !startsCharacter(text[found])) continue;
    heap.charge(1);
    parts.push_back(viewOf(text.substr(start, found - start)));
    start = found + separator.size();
  }
  parts.push_back(viewOf(text.substr(start)));
  return parts;
}

Value joined(std::span<const Value> parts, std::string_view separator, Heap& heap) {
  std::string text;
  for (const Value& part : parts) {
    if (!isText(part.kind)) return noOverload();
    heap.charge(1 + (part.size + separator.size()) / limits::bytesPerCost);
    if (&part != parts.data()) text += separator;
    text += part.text();
  }
  return heap.string(text);
}

Value replaced(const Value* operands, std::int64_t most, Heap& heap) {
  return joined(partsAround(operands, most, heap), operands[2].text(), heap);
}

Value splitUp(const Value* operands, std::int64_t mostParts, Heap& heap) {
  const bool intoCharacters = operands[1].size == 0;
  std::vector<Value> parts;
  if (mostParts != 0)
    parts = partsAround(operands, mostParts < 0 ? -1 : mostParts - !intoCharacters, heap);
  if (intoCharacters) std::erase_if(parts, [](const Value& part) { return part.size == 0; });
  return composite(Kind::list, heap.keep(parts), parts.size());
}

Value trimmed(const Value* operands, Heap&) {
  // Unicode's White_Space.
  static constexpr std::string_view spaces[] = {
      " ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\xc2\x85", "\u00a0", "\u1680",
      "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",   "\u2007", "\u2008",
      "\u2009", "\u200a", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000"};
  std::string_view text = operands[0].text();
  for (std::size_t before = nowhere; text.size() < before;) {
    before = text.size();
    for (const std::string_view space : spaces) {
      while (text.starts_with(space)) text.remove_prefix(space.size());
      while (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return viewOf(text);
}

template <char from, char to>
Value recased(const Value* operands, Heap& heap) {
  std::string text(operands[0].text());
  for (char& c : text) {
    if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
  }
  return heap.string(text);
}

}  // namespace

std::span<const Definition> stringFunctions() {
  using Operands = const Value*;
  constexpr Body size = [](Operands x, Heap&) { return integer(lengthOf(x[0].text())); };
  static constexpr Definition table[] = {
      {"string(string) string", [](Operands x, Heap&) { return viewOf(x[0].text()); }},
      {"+(string, string) string",
       [](Operands x, Heap& heap) { return heap.string(x[0].text(), x[1].text()); }},
      {"size(string) int", size},
      {"string.size() int", size},
      {"string.startsWith(string) bool",
       [](Operands x, Heap&) { return boolean(x[0].text().starts_with(x[1].text())); }},
      {"string.endsWith(string) bool",
       [](Operands x, Heap&) { return boolean(x[0].text().ends_with(x[1].text())); }},
      {"string.contains(string) bool",
       [](Operands x, Heap& heap) {
         chargeSearch(x, heap);
         return boolean(x[0].text().find(x[1].text()) != nowhere);
       }},
      {"string.charAt(int) string", charAt},
      {"string.indexOf(string) int",
       [](Operands x, Heap& heap) { return indexOf(x, 0, false, heap); }},
      {"string.indexOf(string, int) int",
       [](Operands x, Heap& heap) { return indexOf(x, x[2].whole, false, heap); }},
      {"string.lastIndexOf(string) int", lastIndexOf},
      {"string.lastIndexOf(string, int) int",
       [](Operands x, Heap& heap) { return indexOf(x, x[2].whole, true, heap); }},
      {"string.substring(int) string",
       [](Operands x, Heap& heap) {
         return substring(x[0].text(), x[1].whole, lengthOf(x[0].text()), heap);
       }},
      {"string.substring(int, int) string",
       [](Operands x, Heap& heap) { return substring(x[0].text(), x[1].whole, x[2].whole, heap); }},
      {"string.replace(string, string) string",
       [](Operands x, Heap& heap) { return replaced(x, -1, heap); }},
      {"string.replace(string, string, int) string",
       [](Operands x, Heap& heap) { return replaced(x, x[3].whole, heap); }},
      {"string.split(string) list<string>",
       [](Operands x, Heap& heap) { return splitUp(x, -1, heap); }},
      {"string.split(string, int) list<string>",
       [](Operands x, Heap& heap) { return splitUp(x, x[2].whole, heap); }},
      {"list<string>.join() string",
       [](Operands x, Heap& heap) { return joined(x[0].items(), "", heap); }},
      {"list<string>.join(string) string",
       [](Operands x, Heap& heap) { return joined(x[0].items(), x[1].text(), heap); }},
      {"string.trim() string", trimmed},
      {"string.lowerAscii() string", recased<'A', 'a'>},
      {"string.upperAscii() string", recased<'a', 'A'>}};
  return table;
}

}  // namespace podproof::cel
