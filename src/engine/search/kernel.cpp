#include "engine/search/kernel.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/search/circuit.hpp"

namespace podproof::search {

/// Emits code with a new register for each result, then folds the registers together so that the
/// working set stays in the cache.
class Kernel::Compiler {
 public:
  Compiler(Kernel& kernel, const ir::System& system)
      : kernel_(kernel),
        input_(system),
        circuit_(system, input_),
        fixed_(static_cast<std::uint32_t>(firstInput + input_.words() * wordBits)),
        next_(fixed_) {
    kernel_.inputWords_ = input_.words();
  }

  void compile(const std::vector<ir::Action>& rules, const std::vector<ir::NodeId>& conditions,
               const Layout& output) {
    kernel_.outputWords_ = output.words();
    for (const ir::NodeId condition : conditions) {
      kernel_.conditions_.push_back(emit(circuit_.truthOf(condition), kernel_.shared_));
    }
    for (const ir::Action& rule : rules)
      kernel_.rules_.push_back({emit(circuit_.truthOf(rule.guard), kernel_.shared_)});

    // Rules share only the guards' gates. Most are skipped in a batch, so the rest is not worth it.
    const std::vector<std::uint32_t> shared = place_;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      place_ = shared;
      effects(rules[i], output, kernel_.rules_[i]);
    }
    allocate();
  }

 private:
  std::uint32_t emit(ir::NodeId id, std::vector<Gate>& program) {
    if (ir::isConstant(id)) return id;
    const ir::Expressions& gates = circuit_.gates();
    const ir::Node node = gates[id];
    if (node.op == ir::Op::variable) return firstInput + node.a;
    place_.resize(gates.size());
    if (place_[id] != 0) return place_[id];

    auto [op, select, then, otherwise] = node;
    if (op == ir::Op::negation) {
      otherwise = ir::always;
    } else if (op != ir::Op::choice) {
      // A negated operand is free as the selector.
      if (gates[then].op == ir::Op::negation) std::swap(select, then);
      if (op == ir::Op::either) otherwise = std::exchange(then, ir::always);
      if (gates[select].op == ir::Op::negation) {
        select = gates[select].a;
        std::swap(then, otherwise);
      }
    }
    Gate gate{0, emit(select, program), emit(then, program), emit(otherwise, program)};
    gate.target = next_++;
    program.push_back(gate);
    return place_[id] = gate.target;
  }

  void effects(const ir::Action& action, const Layout& output, Rule& rule) {
    const auto unchanged = [&](std::uint32_t bit) {
      return kernel_.copiesInput_ ? firstInput + bit : 0;
    };
    circuit_.assume(action.guard);
    std::map<std::uint32_t, std::uint32_t> changed;
    for (const auto& [variable, value] : action.assignments) {
      const Circuit::Bits bits = circuit_.bitsOf(value);
      for (std::uint32_t i = 0; i < output[variable].width; ++i) {
        const std::uint32_t bit = output[variable].first + i;
        if (const std::uint32_t source = emit(bits[i], rule.program); source != unchanged(bit))
          changed[bit] = source;
      }
    }
    for (const auto& [bit, source] : changed) {
      const std::uint32_t word = bit / wordBits;
      const std::uint32_t byte = bit % wordBits / 8;
      if (rule.outputs.empty() || rule.outputs.back().word != word) rule.outputs.push_back({word});
      std::vector<Octet>& octets = rule.outputs.back().octets;
      if (octets.empty() || octets.back().byte != byte) {
        Octet& added = octets.emplace_back(Octet{byte});
        for (std::uint32_t i = 0; i < 8; ++i) added.bits[i] = unchanged(bit / 8 * 8 + i);
      }
      octets.back().bits[bit % 8] = source;
    }
  }

  /// Visits every mention of a register in the order of execution.
  template <class Visit>
  void eachMention(Visit visit) {
    const auto inProgram = [&](std::vector<Gate>& program) {
      for (Gate& gate : program) {
        for (std::uint32_t* name : {&gate.select, &gate.then, &gate.otherwise, &gate.target})
          visit(*name);
      }
    };
    inProgram(kernel_.shared_);
    for (Rule& rule : kernel_.rules_) {
      visit(rule.guard);
      inProgram(rule.program);
      for (Output& output : rule.outputs) {
        for (Octet& octet : output.octets) std::ranges::for_each(octet.bits, visit);
      }
    }
    std::ranges::for_each(kernel_.conditions_, visit);
  }

  void allocate() {
    std::vector<std::uint32_t> mentions(next_);
    eachMention([&](std::uint32_t name) { ++mentions[name]; });
    std::vector<std::uint32_t> home(next_);
    std::vector<std::uint32_t> spare;
    std::uint32_t total = fixed_;
    eachMention([&](std::uint32_t& name) {
      if (name >= fixed_) {
        if (home[name] == 0) {
          if (spare.empty()) spare.push_back(total++);
          home[name] = spare.back();
          spare.pop_back();
        }
        if (--mentions[name] == 0) spare.push_back(home[name]);
        name = home[name];
      }
      name *= sizeof(Register);
    });
    kernel_.registers_ = total;
  }

  Kernel& kernel_;
  Layout input_;
  Circuit circuit_;
  /// The register of each gate that has been emitted.
  std::vector<std::uint32_t> place_;
  std::uint32_t fixed_;
  std::uint32_t next_;
};

Kernel::Kernel(const ir::System& system, const std::vector<ir::Action>& rules,
               const std::vector<ir::NodeId>& conditions) {
  Compiler(*this, system).compile(rules, conditions, Layout(system));
}

Kernel::Kernel(const ir::System& system, const std::vector<ir::Action>& rules, const Layout& output)
    : copiesInput_(false) {
  Compiler(*this, system).compile(rules, {}, output);
}

}  // namespace podproof::search
