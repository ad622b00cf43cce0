#include "report/dot.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <map>
#include <sstream>

#include "support/text.hpp"

namespace podproof::report {
namespace {

using graph::Diagram;
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, std::string,
                                    const Diagram::Edge*>;

std::string dotString(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (text.size() > 1) text += "\\n";
    for (const char c : printable(line)) {
      if (c == '"' || c == '\\') text += '\\';
      text += c == '&' ? "&amp;" : std::string(1, c);
    }
  }
  return text + "\"";
}

class DotWriter : public boost::default_bfs_visitor {
 public:
  explicit DotWriter(std::ostream& out) : out_(out) {}

  void examine_vertex(Graph::vertex_descriptor vertex, const Graph& graph) const {
    out_ << "  s" << vertex << " [label=" << dotString(split(graph[vertex], ';'))
         << (vertex == 0 ? ", penwidth=2" : "") << "];\n";
  }

  void examine_edge(Graph::edge_descriptor edge, const Graph& graph) const {
    out_ << "  s" << source(edge, graph) << " -> s" << target(edge, graph)
         << " [label=" << dotString(graph[edge]->label);
    if (graph[edge]->mark == Diagram::Mark::forbidden)
      out_ << ", color=red, fontcolor=red, penwidth=2, class=forbidden";
    if (graph[edge]->mark == Diagram::Mark::unexpected)
      out_ << ", color=darkorange3, fontcolor=darkorange3, style=dashed";
    out_ << "];\n";
  }

 private:
  std::ostream& out_;
};

}  // namespace

std::string toDot(const Diagram& diagram) {
  Graph graph;
  std::map<std::string, Graph::vertex_descriptor> vertices;
  const auto vertexOf = [&](const std::string& name) {
    const auto [entry, added] = vertices.try_emplace(name);
    if (added) entry->second = boost::add_vertex(name, graph);
    return entry->second;
  };
  const auto initial = vertexOf(diagram.initial);
  for (const Diagram::Edge& edge : diagram.edges) {
    const auto from = vertexOf(edge.from);
    boost::add_edge(from, vertexOf(edge.to), &edge, graph);
  }

  std::ostringstream out;
  out << "digraph lifecycle {\n  label=" << dotString(diagram.title)
      << ";\n  labelloc=t;\n  fontname=sans;\n"
      << "  node [shape=box, style=rounded, fontname=sans];\n  edge [fontname=sans, fontsize=10, "
         "color=gray40];\n";
  boost::breadth_first_search(graph, initial, boost::visitor(DotWriter(out)));
  out << "}\n";
  return out.str();
}

}  // namespace podproof::report
