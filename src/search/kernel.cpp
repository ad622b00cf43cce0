#include "search/kernel.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace podproof::search {

using Code = Instruction::Code;

/// Emits code with a new register for each result, then folds the registers together so that the
/// working set stays in the cache.
class Kernel::Compiler {
 public:
  Compiler(Kernel& kernel, const ir::System& system)
      : kernel_(kernel), graph_(system.expressions), input_(system), place_(graph_.size()) {
    kernel_.inputWords_ = input_.words();
    fixed_ = static_cast<std::uint32_t>(ir::valueLimit + input_.words() * sizeof(Word));
    next_ = fixed_;
  }

  void compile(const std::vector<ir::Action>& rules, const std::vector<ir::NodeId>& conditions,
               const Layout& output) {
    kernel_.outputWords_ = output.words();
    for (const ir::NodeId condition : conditions) {
      kernel_.conditions_.push_back(value(condition, kernel_.shared_));
    }
    for (const ir::Action& rule : rules) {
      kernel_.rules_.push_back({value(rule.guard, kernel_.shared_)});
    }
    for (const ir::NodeId id : usedByMany(rules)) value(id, kernel_.shared_);
    for (std::size_t i = 0; i < rules.size(); ++i) effects(rules[i], output, kernel_.rules_[i]);
    allocate();
  }

 private:
  std::vector<ir::NodeId> usedByMany(const std::vector<ir::Action>& rules) const {
    std::vector<unsigned> users(graph_.size());
    std::vector<ir::NodeId> many;
    for (const ir::Action& rule : rules) {
      std::vector<ir::NodeId> roots;
      for (const ir::Assignment& assignment : rule.assignments) roots.push_back(assignment.value);
      for (const ir::NodeId id : graph_.cone(roots)) {
        if (++users[id] == 2) many.push_back(id);
      }
    }
    return many;
  }

  std::uint32_t emit(std::vector<Instruction>& program, Instruction instruction) {
    instruction.target = next_++;
    program.push_back(instruction);
    return instruction.target;
  }

  std::uint32_t value(ir::NodeId id, std::vector<Instruction>& program) {
    if (ir::isConstant(id)) return id;
    if (place_[id] != 0) return place_[id];
    const ir::Node& node = graph_[id];
    if (node.op == ir::Op::variable) {
      const auto [byte, shift, mask] = input_[node.a];
      return place_[id] = emit(program, {Code::extract, shift, mask, 0, ir::valueLimit + byte});
    }
    static const std::map<ir::Op, Code> codes = {
        {ir::Op::negation, Code::negation}, {ir::Op::both, Code::both},
        {ir::Op::either, Code::either},     {ir::Op::equal, Code::equal},
        {ir::Op::less, Code::less},         {ir::Op::increment, Code::increment},
        {ir::Op::choice, Code::choice}};
    return place_[id] = emit(program, {codes.at(node.op), 0, 0, 0, value(node.a, program),
                                       value(node.b, program), value(node.c, program)});
  }

  void effects(const ir::Action& action, const Layout& output, Rule& rule) {
    std::map<std::uint32_t, std::uint32_t> toggles;  // by byte; register 0 holds zeros
    for (const auto& [variable, id] : action.assignments) {
      const auto [byte, shift, mask] = output[variable];
      const std::uint32_t now = value(id, rule.program);
      const std::uint32_t before =
          kernel_.copiesInput_
              ? emit(rule.program, {Code::extract, shift, mask, 0, ir::valueLimit + byte})
              : 0;
      toggles[byte] = emit(rule.program, {Code::toggle, shift, 0, 0, now, before, toggles[byte]});
    }
    std::uint32_t any = 0;
    for (const auto& [byte, source] : toggles) {
      rule.patches.push_back({byte, source});
      if (kernel_.copiesInput_) any = emit(rule.program, {Code::either, 0, 0, 0, any, source});
    }
    rule.yields = kernel_.copiesInput_
                      ? emit(rule.program, {Code::changed, 0, 0, 0, any, rule.guard})
                      : rule.guard;
  }

  /// Visits every mention of a register in the order of execution.
  template <class Visit>
  void eachMention(Visit visit) {
    const auto inProgram = [&](std::vector<Instruction>& program) {
      for (Instruction& instruction : program) {
        for (std::uint32_t* name : {&instruction.a, &instruction.b, &instruction.c}) visit(*name);
        visit(instruction.target);
      }
    };
    inProgram(kernel_.shared_);
    for (Rule& rule : kernel_.rules_) {
      visit(rule.guard);
      inProgram(rule.program);
      visit(rule.yields);
      for (Patch& patch : rule.patches) visit(patch.source);
    }
    for (std::uint32_t& condition : kernel_.conditions_) visit(condition);
  }

  void allocate() {
    std::vector<std::uint32_t> mentions(next_);
    eachMention([&](std::uint32_t name) { ++mentions[name]; });
    std::vector<std::uint32_t> home(next_);
    std::vector<std::uint32_t> spare;
    std::uint32_t total = fixed_;
    eachMention([&](std::uint32_t& name) {
      if (name < fixed_) return;
      if (home[name] == 0) {
        if (spare.empty()) spare.push_back(total++);
        home[name] = spare.back();
        spare.pop_back();
      }
      if (--mentions[name] == 0) spare.push_back(home[name]);
      name = home[name];
    });
    kernel_.registers_ = total;
  }

  Kernel& kernel_;
  const ir::Expressions& graph_;
  Layout input_;
  std::vector<std::uint32_t> place_;
  std::uint32_t fixed_ = 0;
  std::uint32_t next_ = 0;
};

Kernel::Kernel(const ir::System& system, const std::vector<ir::Action>& rules,
               const std::vector<ir::NodeId>& conditions) {
  Compiler(*this, system).compile(rules, conditions, Layout(system));
}

Kernel::Kernel(const ir::System& system, const std::vector<ir::Action>& rules, const Layout& output)
    : copiesInput_(false) {
  Compiler(*this, system).compile(rules, {}, output);
}

std::size_t Kernel::size() const {
  std::size_t size = shared_.size();
  for (const Rule& rule : rules_) size += rule.program.size();
  return size;
}

Batch::Batch(const Kernel& kernel)
    : kernel_(kernel), registers_(kernel.registers_), enabled_(kernel.rules_.size()) {
  for (std::uint8_t value = 0; value < ir::valueLimit; ++value) registers_[value].lanes.fill(value);
}

void Batch::load(const Word* states, std::size_t count) {
  states_ = states;
  count_ = count;
  const std::size_t words = kernel_.inputWords_;
  for (std::size_t word = 0; word < words; ++word) {
    Register* bytes = &registers_[ir::valueLimit + word * sizeof(Word)];
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Word bits = states[lane * words + word];
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
        bytes[byte].lanes[lane] = static_cast<std::uint8_t>(bits >> (8 * byte));
      }
    }
  }
  execute(kernel_.shared_, registers_.data(), count);
}

std::span<const std::uint8_t> Batch::where(std::size_t condition) {
  const Register& truth = registers_[kernel_.conditions_[condition]];
  return {found_.data(), trueLanes(truth, count_, found_.data())};
}

void Batch::expand() {
  const std::size_t words = kernel_.outputWords_;
  rows_ = 0;
  for (std::uint32_t index = 0; index < kernel_.rules_.size(); ++index) {
    const Kernel::Rule& rule = kernel_.rules_[index];
    const auto& guard = registers_[rule.guard].lanes;
    if (std::memchr(guard.data(), 1, count_) == nullptr) continue;
    enabled_[index] = true;
    execute(rule.program, registers_.data(), count_);

    if (lanes_.size() < rows_ + batchSize) {
      lanes_.resize(2 * rows_ + batchSize);
      rules_.resize(lanes_.size());
      words_.resize(lanes_.size() * words);
    }
    std::uint8_t* lanes = &lanes_[rows_];
    const std::size_t count = trueLanes(registers_[rule.yields], count_, lanes);
    std::fill_n(&rules_[rows_], count, index);
    Word* out = &words_[rows_ * words];
    rows_ += count;

    if (kernel_.copiesInput_) {
      for (std::size_t word = 0; word < words; ++word) {
        const Word* in = states_ + word;
        for (std::size_t i = 0; i < count; ++i) out[i * words + word] = in[lanes[i] * words];
      }
    } else {
      std::fill_n(out, count * words, 0);
    }
    for (const auto& [byte, source] : rule.patches) {
      std::uint8_t* column = reinterpret_cast<std::uint8_t*>(out) + byte;
      const std::uint8_t* toggles = registers_[source].lanes.data();
      for (std::size_t i = 0; i < count; ++i) column[i * words * sizeof(Word)] ^= toggles[lanes[i]];
    }
  }
}

}  // namespace podproof::search
