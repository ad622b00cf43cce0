// Lets tests use a client::Server, with a channel for each command. The service account's folder is
// `account` in the working directory.
#include "driver.hpp"
#include "kube/client/server.hpp"

using namespace podproof;

namespace {

class ObjectPrinter : public client::ObjectListener {
  void changed(std::string_view uid, std::string_view json) override {
    say("changed\t" + std::string(uid) + "\t" + std::string(json));
  }
  void removed(std::string_view uid) override { say("removed\t" + std::string(uid)); }
  void listed() override { say("listed"); }
};

/// watch PATH, or METHOD PATH [BODY]
void perform(client::Server& server, const Fields& fields) {
  if (fields[0] == "watch") {
    ObjectPrinter printer;
    return client::watchObjects(server.newChannel(), fields[1], printer);
  }
  const client::HttpResponse response =
      server.newChannel().perform({.method = fields[0], .path = fields[1], .body = fields[2]});
  say(std::to_string(response.code) + "\t" + response.problem + response.body);
}

}  // namespace

int main(int count, char** arguments) try {
  client::Server server(optionsFrom({arguments + 1, arguments + count}), "account");
  obeyInput([&](const Fields& fields) { perform(server, fields); }, [&] { server.cancel(); });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
