// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each container of C++ does in a region what it does on the host.
// RUN: %if full %{ %compile -std=c++17 && %t %}
// RUN: %compile -std=c++20 -O0 -D_GLIBCXX_ASSERTIONS && %t
// RUN: %if full %{ %compile -std=c++17 -O0 && %t && %compile -std=c++20 && %t %}
// TIMEOUT: 400
#include "Inputs/transcript.h"

#include <array>
#include <bitset>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <valarray>
#include <variant>
#include <vector>

static int key_at(int seed, int i) { return (i * i * 31 + seed * 17 + i * seed) % 53; }

template <class Range> static unsigned long in_order(const Range &range) {
  unsigned long digest = 0;
  for (auto value : range)
    digest = digest * 131 + value + 1;
  return digest;
}

static void sequences(int seed, transcript *out) {
  std::vector<int> vector(3, seed);
  std::vector<bool> bits;
  std::deque<int> deque;
  std::forward_list<int> chain;
  std::stack<int> stack;
  std::queue<int> queue;
  std::priority_queue<int> heap;
  for (int i = 0; i < 20; i++) {
    int key = key_at(seed, i);
    vector.insert(vector.begin() + i / 2, key);
    bits.push_back(key % 2);
    deque.push_front(key);
    chain.push_front(key);
    stack.push(key);
    queue.push(key);
    heap.push(key);
  }
  vector.erase(vector.begin() + 2);
  deque.pop_back();
  chain.reverse();
  heap.pop();
  NOTE(in_order(vector) + in_order(bits) + in_order(deque) + in_order(chain));
  NOTE(stack.top() + 100 * queue.front() + 10000 * heap.top());
  NOTE(in_order(std::array<int, 3>{seed, 2, 3}));
  NOTE((std::bitset<100>(seed + 5) << 63).flip(1).count());
  std::valarray<int> values(vector.data(), vector.size());
  NOTE(std::valarray<int>(values * values + 1).sum());
}

static void lists(int seed, transcript *out) {
  std::list<int> list, other, empty;
  for (int i = 0; i < 6 * seed; i++)
    (i % 3 ? list : other).push_back(key_at(seed, i));
  list.reverse();
  list.swap(other);
  NOTE(in_order(list));
  list.swap(empty);
  other.splice(other.begin(), empty);
  NOTE(in_order(other) + list.size());
  other.sort();
  other.unique();
  NOTE(in_order(other));
  for (auto item = other.rbegin(); item != other.rend(); ++item)
    NOTE(*item);
}

// The tree's height stays in bounds only if it is balanced.
static int height_of(const std::_Rb_tree_node_base *node, const std::_Rb_tree_node_base *header) {
  int blacks = 0;
  for (; node != header; node = node->_M_parent)
    blacks += node->_M_color == std::_S_black;
  return blacks;
}

static void trees(int seed, transcript *out) {
  std::map<int, int> map;
  std::multiset<int> set;
  for (int i = 0; i < 80; i++) {
    map[key_at(seed, i)] += i;
    set.insert(key_at(seed, i));
    if (i % 3 == 2) {
      map.erase(key_at(seed, i / 2));
      set.erase(key_at(seed, i - 2));
    }
  }
  for (auto item = map.rbegin(); item != map.rend(); ++item)
    NOTE(item->first * 10000 + item->second);
  NOTE(in_order(set));
  for (; !set.empty(); set.erase(std::next(set.begin(), set.size() * seed / 7 % set.size()))) {
    const auto *header = set.end()._M_node;
    for (auto item = set.begin(); item != set.end(); ++item)
      if (!item._M_node->_M_left || !item._M_node->_M_right)
        EXPECT_EQ(height_of(item._M_node, header), height_of(header->_M_left, header));
    NOTE(*set.begin() + 100 * *set.rbegin());
  }
}

// C++ leaves the order of the elements open.
static void hash_tables(int seed, transcript *out) {
  std::unordered_map<int, int> map;
  std::unordered_multiset<double> set;
  set.max_load_factor(0.5);
  set.reserve(seed);
  for (int i = 0; i < 40; i++) {
    map[key_at(seed, i)] += i;
    set.insert(key_at(seed, i) / 4.0);
    EXPECT(map.load_factor() <= 1 && set.load_factor() <= 0.5);
  }
  map.erase(key_at(seed, 3));
  map.rehash(0);
  for (int key = 0; key < 53; key++)
    NOTE((map.count(key) ? map.at(key) : -1) + 1000 * set.count(key / 4.0));
  NOTE(std::hash<std::string_view>()(std::string_view("more than sixteen bytes", 3 * seed)));
}

static void strings(int seed, transcript *out) {
  std::string text = "short";
  text += std::string(5 * seed, 'x') + std::to_string(seed - 3) + " " + std::to_string(seed / 8.0);
  text.replace(1, 2, "longer than before").insert(0, "42 ").erase(8, 1);
  NOTE(in_order(text));
  NOTE(text.find("than") + 100 * text.rfind('x') + 10000 * (text.substr(3) < "sm"));
  NOTE(std::stoi(text) + 8 * std::stod(text.substr(text.rfind(' '))));
  NOTE(std::string_view(text).find_first_of("fg"));
}

static void vocabulary(int seed, transcript *out) {
  std::optional<int> maybe;
  if (seed % 2)
    maybe = seed;
  std::variant<int, double> either = 2.5;
  if (maybe)
    either = maybe.value();
  NOTE(std::visit([](auto value) { return static_cast<int>(value * 2); }, either));
  NOTE(either.index() ? std::get<double>(either) : std::get<int>(either));
  NOTE(std::make_tuple(seed, 1.5) < std::make_tuple(2, 2.5));
  auto unique = std::make_unique<int>(seed);
  auto shared = std::make_shared<int>(seed + 1);
  std::weak_ptr<int> weak = shared;
  std::function<int(int)> add = [shared, base = *unique](int x) { return x + base + *shared; };
  NOTE(add(3) + 100 * weak.use_count());
}

int main() {
  AGREE(sequences, 3);
  AGREE(lists, 4);
  AGREE(trees, 7);
  AGREE(hash_tables, 7);
  AGREE(strings, 4);
  AGREE(vocabulary, 4);
  return finish_on_device();
}
