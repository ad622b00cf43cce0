// Keys must stand for states exactly, while their numbers run out and are made wider.
#include "engine/search/coded_store.hpp"

#include <doctest/doctest.h>

#include <set>

#include "engine/search/space.hpp"
#include "tests/systems/systems.hpp"

using namespace podproof;
using namespace podproof::search;

TEST_CASE("a store gives back each state and finds no other, as its keys grow") {
  const std::vector<Word> kinds{1, 300, 5000, 3, ~Word{0}, 700, 9000, 2000, 40'000};
  std::mt19937_64 random(1);
  const auto draw = [&] {
    std::vector<Word> row(kinds.size());
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = random() % kinds[i] << i;
    return row;
  };
  std::vector<std::vector<Word>> rows{draw()};
  std::vector<StateId> ids{0};
  CodedStore store(rows[0], std::size_t{1} << 30U);
  StateStore::Inserter inserter(store.keys());
  std::set<std::size_t> keyWidths;
  while (rows.size() < 70'000) {
    const std::vector<Word>& row = rows.emplace_back(draw());
    std::vector<Word> key;
    for (bool encoded = false; !encoded;) {
      REQUIRE(store.makeRoomFor(batchSize, 1));
      key.assign(store.codebook().keyWords(), 0);
      encoded = true;
      for (std::size_t word = 0; word < row.size() && encoded; ++word) {
        encoded = store.codebook().encode(
            word, 1, [&](std::size_t) { return row[word]; }, key.data());
      }
    }
    keyWidths.insert(key.size());
    inserter.insert(key.data(), 1, &ids.emplace_back());
  }
  CHECK(keyWidths == std::set<std::size_t>{2, 3});
  CHECK(store.size() == rows.size());

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    StateId found = noState;
    store.find(rows[i].data(), 1, &found);
    wrong += found != ids[i] || store[ids[i]] != rows[i] ? 1 : 0;
    rows[i][i % kinds.size()] ^= Word{1} << 63U;
    store.find(rows[i].data(), 1, &found);
    wrong += found != noState ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("threads that run out of numbers lose no state and count no step twice") {
  // Each word of a state has a copy of every counter, and so takes as many values as can be.
  ir::System system = test::counters(4, 15);
  for (std::uint32_t i = 0; i < 40; ++i) {
    test::addVariable(system, 64);
    ir::Action& action = system.actions[i % 4];
    action.assignments.push_back({4 + i, action.assignments[0].value});
  }
  for (const unsigned threads : {1, 4}) {
    Space space(system, {}, {.threads = threads});
    CHECK(space.exhaust() == ir::Cutoff::none);
    CHECK(space.store().size() == 65'536);
    CHECK(space.transitions() == 4 * 15 * 4096);
  }
}
